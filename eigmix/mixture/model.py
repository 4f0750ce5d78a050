"""The PyMC model of section S2. Every size is data, so one graph serves every study and phase."""

import hashlib
import inspect
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from typing import Any, NamedTuple

import numpy as np
import pymc as pm
import pytensor
import pytensor.tensor as pt
from numpy.typing import NDArray
from pytensor.gradient import disconnected_type
from pytensor.graph import Apply, Op
from pytensor.link.numba.dispatch.basic import numba_njit, register_funcify_and_cache_key

from eigmix.arrays import Floats
from eigmix.mixture import likelihood
from eigmix.mixture.centring import centre
from eigmix.mixture.settings import Priors
from eigmix.mixture.statistics import Statistics
from eigmix.mixture.terms import Index, Terms


class Constants(NamedTuple):
    """The model's data besides the likelihood's, all flat.

    `floor`, `log_mean` and `log_sd` give the hyperpriors of each kind's alpha and then each kind's
    mu. The four arrays after them have an entry for each temperature.
    """

    floor: Floats
    log_mean: Floats
    log_sd: Floats
    alpha_of: Index
    mu_of: Index
    location: Floats
    precision: Floats
    concentration: Floats
    strategies: Index


DTYPES = {
    name: np.uint32 if hint is Index else np.float64
    for name, hint in (Constants.__annotations__ | Terms.__annotations__).items()
}


def model_data(statistics: Statistics, priors: Priors) -> dict[str, NDArray[Any]]:
    kinds, kind = len(statistics.choices), statistics.temperatures[:, 1].astype(np.uint32)
    hyperpriors = np.repeat([astuple(priors.alpha), astuple(priors.mu)], kinds, axis=0).T
    floor, log_mean, log_sd = np.ascontiguousarray(hyperpriors, dtype=float)
    location, precision = centre(statistics, priors)
    constants = Constants(
        floor,
        log_mean,
        log_sd,
        alpha_of=kind,
        mu_of=kind + np.uint32(kinds),
        location=location,
        precision=precision,
        concentration=np.array([priors.concentration], dtype=float),
        strategies=np.array([len(statistics.strategies)], dtype=np.uint32),
    )
    return constants._asdict() | statistics.terms._asdict()


def dimensions(statistics: Statistics) -> int:
    sticks = len(statistics.groups) * (len(statistics.strategies) - 1)
    return 2 * len(statistics.choices) + len(statistics.temperatures) + sticks


def build_model(data: Mapping[str, Any]) -> pm.Model:
    """`data` has a shared vector for each array of `model_data`.

    The sampler moves one `point`, which is mapped to the parameters in such a way that their
    posterior is close to a standard normal there. Each density comes with its map's Jacobian.
    """
    given = Constants(*(data[name] for name in Constants._fields))
    with pm.Model(check_bounds=False) as model:
        point = pm.Flat("point", shape=pytensor.shared(0))
        first = pt.shape(given.floor)[0]
        second = first + pt.shape(given.location)[0]
        hyper = pm.Deterministic("hyper", _hyperparameters(point[:first], given))
        temperature = pm.Deterministic(
            "temperature", _temperatures(point[first:second], hyper, given)
        )
        share = pm.Deterministic("share", _shares(point[second:], given))
        terms = [data[name] for name in Terms._fields]
        pm.Potential("choices", LogLikelihood()(share, temperature, *terms)[0])
    return model


def _hyperparameters(z: Any, given: Constants) -> Any:
    """floor + LogNormal."""
    pm.Potential("hyperprior", -(z**2) / 2)
    return given.floor + pt.exp(given.log_mean + given.log_sd * z)


def _temperatures(z: Any, hyper: Any, given: Constants) -> Any:
    """Gamma(alpha, rate alpha / mu), with its log standardised by the prior and the data together.

    With no data this is the non-centred form, and with much data the centred one, so that groups
    of 2 and of 200 mix well side by side.
    """
    alpha, log_mu = hyper[given.alpha_of], pt.log(hyper)[given.mu_of]
    precision = alpha + given.precision
    relative = given.precision * (given.location - log_mu) / precision + z / pt.sqrt(precision)
    # Written so that no two large terms cancel. At a vast alpha, which warm-up may visit, their
    # rounding error would be a peak that holds the chain for good.
    constant = pt.switch(
        hyper < 1e4,
        hyper * (pt.log(hyper) - 1) - pt.gammaln(hyper),
        pt.log(hyper / (2 * np.pi)) / 2 - 1 / (12 * hyper),
    )
    gamma = alpha * (relative - pt.expm1(relative)) + constant[given.alpha_of]
    pm.Potential("temperature_prior", gamma - pt.log(precision) / 2)
    return pt.exp(log_mu + relative)


def _shares(z: Any, given: Constants) -> Any:
    """Dirichlet, by a stick breaking under which the flat one is a standard normal.

    Log ratios have long tails wherever a share may be near 0, and mix more slowly.
    """
    sticks = pt.cast(given.strategies[0], "int64") - 1
    tail = pt.erfc(pt.abs(z) / np.sqrt(2)) / 2
    log_cdf = pt.switch(z < 0, pt.log(tail), pt.log1p(-tail))
    log_kept = log_cdf.reshape((-1, sticks)) / pt.arange(sticks, 0, -1)
    log_left = pt.cumsum(log_kept, axis=1)
    broken = pt.exp(log_left - log_kept) * -pt.expm1(log_kept)
    shares = pt.concatenate([broken, pt.exp(log_left[:, -1:])], axis=1)
    pm.Potential(
        "share_prior", (given.concentration[0] - 1) * pt.log(shares).sum() - (z**2).sum() / 2
    )
    return shares


class LogLikelihood(Op):
    """`likelihood.log_likelihood` as a node of the graph, which brings its own gradient."""

    __props__ = ()

    def make_node(self, *inputs: Any) -> Apply:
        return Apply(self, inputs, [pt.dscalar(), inputs[0].type(), inputs[1].type()])

    def perform(self, node: Apply, inputs: Sequence[Any], outputs: Sequence[Any]) -> None:
        values = likelihood.log_likelihood(inputs[0], inputs[1], Terms(*inputs[2:]))
        for output, value in zip(outputs, values, strict=True):
            output[0] = np.asarray(value)

    def connection_pattern(self, node: Apply) -> list[list[bool]]:
        return [[place < 2, False, False] for place in range(len(node.inputs))]

    def pullback(
        self, inputs: Sequence[Any], outputs: Sequence[Any], cotangents: Sequence[Any]
    ) -> list[Any]:
        slopes = [cotangents[0] * output for output in outputs[1:]]
        return slopes + [disconnected_type() for _ in inputs[2:]]


@register_funcify_and_cache_key(LogLikelihood)
def _compile_log_likelihood(op: LogLikelihood, **_: Any) -> tuple[Any, str]:
    log_likelihood = likelihood.log_likelihood

    @numba_njit
    def node(shares: Any, temperatures: Any, *terms: Any) -> Any:
        value, by_share, by_temperature = log_likelihood(shares, temperatures, Terms(*terms))
        return np.array(value), by_share, by_temperature

    # PyTensor keeps compiled code under this key, so the key must change with the code.
    source = inspect.getsource(likelihood) + inspect.getsource(_compile_log_likelihood)
    return node, hashlib.sha256(f"{source}{Terms._fields}".encode()).hexdigest()
