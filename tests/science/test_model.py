"""The compiled density, against the model written down plainly."""

import ctypes

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats
from scipy.special import logsumexp

from eigmix.mixture.admission import phases_with_choices
from eigmix.mixture.compiler import compiled
from eigmix.mixture.fit import fit
from eigmix.mixture.likelihood import log_likelihood
from eigmix.mixture.model import dimensions, model_data
from eigmix.mixture.settings import FitSettings, FlooredLogNormal, Priors, Sampling
from eigmix.mixture.statistics import reduce_phase
from schemas.decoding import load
from schemas.study import StudySchema
from tests.support import generated, oracle
from tests.support.studies import example_study, races

STRATEGIES = ("RAND", "PERM", "CA")


def right_log_likelihood(json, study, statistics, shares, temperatures):
    total = 0.0
    for member, k in zip(statistics.members, statistics.group, strict=True):
        who = study.roster.ids[member], study.roster.labels(study.roster.group[member])
        entries = [e for e in json["participants"] if (e["id"], e.get("group", {})) == who]
        own = {
            statistics.kinds[kind]: t
            for (g, kind), t in zip(statistics.temperatures, temperatures, strict=True)
            if g == k
        }
        each = [
            sum(oracle.log_likelihood(json["task"], s, e, own) for e in entries)
            for s in statistics.strategies
        ]
        total += logsumexp(each, b=shares[k])
    return total


def assert_likelihood(json, phase, strategies, temperature):
    study, rng = load(StudySchema(), json), np.random.default_rng(1)
    assume(phase in phases_with_choices(study))
    statistics = reduce_phase(study, phase, strategies)
    shares = rng.dirichlet(np.ones(len(strategies)), len(statistics.groups))
    temperatures = temperature * rng.uniform(0.5, 2, len(statistics.temperatures))
    ours = log_likelihood(shares, temperatures, statistics.terms)[0] + statistics.baseline.sum()
    assert ours == pytest.approx(
        right_log_likelihood(json, study, statistics, shares, temperatures), rel=1e-9, abs=1e-7
    )


@generated.seeded(60)
@given(
    generated.studies(),
    st.sampled_from(["learning", "test"]),
    st.sampled_from([("RAND", "PERM", "CA", "OWN"), ("OWN", "CA"), ("PERM", "RAND")]),
    st.sampled_from([0.3, 5, 900]),
)
def test_sufficient_statistics_give_the_likelihood_of_every_choice(
    json, phase, strategies, temperature
):
    assert_likelihood(json, phase, strategies, temperature)


@generated.seeded(4)
@given(st.sampled_from([("RAND", "CA"), ("PERM", "CA")]), st.sampled_from(["RS>RC", "RC>RS"]))
def test_thousands_of_choices_neither_overflow_nor_underflow(strategies, guess):
    entry = {"id": "1", "races": races("BS>BC"), "predictions": races(guess) * 1500}
    assert_likelihood({"task": oracle.MONSTERS, "participants": [entry]}, "test", strategies, 8)


def density(model, point):
    gradient, value = np.empty_like(point), np.empty(1)
    pointers = [
        each.ctypes.data_as(ctypes.POINTER(ctypes.c_double)) for each in (point, gradient, value)
    ]
    assert model.compiled_logp_func.ctypes(len(point), *pointers, model.user_data.ctypes.data) == 0
    return value[0], gradient


def slopes(function, point, step=1e-5):
    return np.array(
        [
            (function(point + d) - function(point - d)) / (2 * step)
            for d in step * np.eye(len(point))
        ]
    )


@pytest.mark.parametrize("phase", ["learning", "test"])
def test_the_density_is_the_priors_times_the_likelihood_times_the_jacobian(phase):
    priors = Priors(2.5, FlooredLogNormal(2, 0.5, 0.6), FlooredLogNormal(1, 1.5, 0.8))
    statistics = reduce_phase(load(StudySchema(), example_study()), phase, STRATEGIES)
    data, size = model_data(statistics, priors), dimensions(statistics)
    model = compiled().for_nutpie(data, size)

    def parameters(point):
        return [each[0] for each in compiled().parameters(data, point[None])]

    def free(point):
        share, temperature, hyper = parameters(point)
        return np.concatenate([share[:, :-1].ravel(), temperature, hyper])

    def right(point):
        share, temperature, hyper = parameters(point)
        alpha, mu = np.split(hyper, 2)
        kind = statistics.temperatures[:, 1]
        total = sum(stats.dirichlet.logpdf(row, [2.5] * 3) for row in share)
        total += stats.gamma.logpdf(temperature, alpha[kind], scale=(mu / alpha)[kind]).sum()
        for values, prior in (alpha, priors.alpha), (mu, priors.mu):
            total += stats.lognorm.logpdf(
                values, prior.log_sd, prior.floor, np.exp(prior.log_mean)
            ).sum()
        total += log_likelihood(np.ascontiguousarray(share), temperature.copy(), statistics.terms)[
            0
        ]
        return total + np.linalg.slogdet(slopes(free, point))[1]

    points = np.random.default_rng(1).normal(size=(4, size))
    constants = [density(model, point)[0] - right(point) for point in points]
    assert np.ptp(constants) < 1e-6
    numeric = slopes(lambda point: density(model, point)[0], points[0])
    assert density(model, points[0])[1] == pytest.approx(numeric, abs=1e-6)


def test_a_vast_alpha_is_no_false_peak():
    statistics = reduce_phase(load(StudySchema(), example_study()), "learning", STRATEGIES)
    model = compiled().for_nutpie(model_data(statistics, Priors()), dimensions(statistics))
    point, left = np.zeros(dimensions(statistics)), []
    for z in np.linspace(30, 200, 50):
        point[0] = z
        left.append(density(model, point)[0] + point[0] ** 2 / 2)
    # Every temperature is then mu itself, so only alpha's own prior still changes.
    assert np.ptp(left) < 0.01


def test_after_the_first_fit_no_shape_compiles_anything():
    from numba.core import event

    def stages(groups, strategies, phase):
        json = example_study()
        for number, entry in enumerate(json["participants"]):
            entry["group"] = {"g": number % groups}
        seen = []
        settings = FitSettings((phase,), strategies, sampler=Sampling(2, 50, 50, retries=0))
        fit(load(StudySchema(), json), settings, lambda progress: seen.append(progress["stage"]))
        return set(seen)

    stages(2, STRATEGIES, "learning")
    with event.install_recorder("numba:compile") as compiles:
        for groups in [1, 3, 8, 12]:
            for phase in ["learning", "test"]:
                assert stages(groups, STRATEGIES[groups % 2 :], phase) == {
                    "preparing",
                    "sampling",
                    "summarising",
                }
    assert compiles.buffer == []
