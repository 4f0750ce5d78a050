"""Prior sensitivity by power-scaling (Kallioinen, Paananen, Bürkner and Vehtari, 2024).

As they advise for hierarchical models, only the priors that the user sets are scaled: the
Dirichlet and the hyperpriors.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from arviz_stats.base import array_stats
from scipy.special import softmax

from eigmix.arrays import Floats
from eigmix.mixture.draws import Draws
from eigmix.mixture.settings import FlooredLogNormal, Priors

THRESHOLD = 0.05
CONFLICT = "prior-data conflict"
POWERS = (0.99, 1 / 0.99)


@dataclass(frozen=True)
class Sensitivity:
    """`of` is the strategy of a share, and else the kind of choice."""

    parameter: str
    group: int | None
    of: str
    prior: float
    likelihood: float
    diagnosis: str | None


def _standardised(values: Floats, prior: FlooredLogNormal) -> Floats:
    excess = np.maximum(values - prior.floor, 1e-300)
    return (np.log(excess) - prior.log_mean) / prior.log_sd


def sensitivities(draws: Draws, priors: Priors, log_likelihood: Floats) -> Iterator[Sensitivity]:
    """`log_likelihood` has an entry for each draw, chain after chain."""
    hyper = {
        "alpha": _standardised(draws.alpha, priors.alpha),
        "mu": _standardised(draws.mu, priors.mu),
    }
    log_prior = (priors.concentration - 1) * np.log(draws.share).sum(axis=(0, 1))
    log_prior -= sum((z**2).sum(axis=0) for z in hyper.values()) / 2
    weights = [_weights(log_prior.ravel()), _weights(log_likelihood)]

    def measure(values: Floats) -> tuple[float, float]:
        prior, likelihood = (
            0.0
            if each is None
            else float(array_stats.power_scale_sense(values.reshape(1, -1), *each, *POWERS))
            for each in weights
        )
        return prior, likelihood

    def judged(parameter: str, group: int, of: str, values: Floats) -> Sensitivity:
        prior, likelihood = measure(values)
        cause = CONFLICT if likelihood >= THRESHOLD else "strong prior, weak data"
        return Sensitivity(
            parameter, group, of, prior, likelihood, cause if prior >= THRESHOLD else None
        )

    for group, shares in zip(draws.groups.tolist(), draws.share, strict=True):
        for strategy, share in zip(draws.strategies, shares, strict=True):
            yield judged("share", group, strategy, share)
    for (k, kind), temperature in zip(draws.temperatures, draws.temperature, strict=True):
        yield judged("temperature", int(draws.groups[k]), draws.kinds[kind], np.log(temperature))

    # A few groups say little about the hyperparameters, which therefore always follow their
    # priors. That matters only where those priors have no room for the temperatures found.
    means = draws.temperature.mean(axis=(1, 2))
    low, high = map(priors.temperature_quantile, (0.005, 0.995))
    strained = draws.temperatures[(means < low) | (means > high), 1]
    for name, values in hyper.items():
        for kind, z in enumerate(values):
            prior, likelihood = measure(z)
            cause = CONFLICT if prior >= THRESHOLD and kind in strained else None
            yield Sensitivity(name, None, draws.kinds[kind], prior, likelihood, cause)


def _weights(log_density: Floats) -> list[Floats] | None:
    """The draws' weights at each of POWERS, or None where scaling changes nothing."""
    if np.ptp(log_density) < 1e-8:
        return None
    logs = [array_stats.power_scale_lw(log_density, alpha=power) for power in POWERS]
    return [softmax(each)[None] for each in logs]
