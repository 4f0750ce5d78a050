"""Finished jobs of several shapes. All their data are simulated."""

import numpy as np
import pytest

from tests.report.support import HOSTILE, QUICK, SHORT, Report
from tests.support.studies import MIXED, example_study, fitted, groups, simulated, succeeded


@pytest.fixture(scope="session")
def example(api):
    return Report(api, fitted(api, example_study()))


@pytest.fixture(scope="session")
def yoked(api):
    """Twelve groups, of which the second chose no race."""
    design = [
        {"group": {"age": str(age), "mode": mode}, "participants": 5, "shares": MIXED}
        | {"yoked": (age, mode) == (5, "watch")}
        for age in range(5, 11)
        for mode in ("choose", "watch")
    ]
    return Report(api, fitted(api, simulated(api, design), sampler=SHORT))


@pytest.fixture(scope="session")
def hostile(api):
    """Hostile text as a factor, its levels, a strategy and the participants' IDs."""
    shares = {"RAND": 0.5, "PERM": 0.5}
    design = [
        {"group": {HOSTILE[1]: name}, "participants": 2, "shares": shares} for name in HOSTILE
    ]
    scores = {"a": 1, "b": 2, "c": 3}
    task = {"items": list(scores), "spaces": {HOSTILE[0]: [{"scores": scores}]}}
    study = simulated(api, design, task=task)
    for entry, name in zip(study["participants"], HOSTILE, strict=False):
        entry["id"] = name
    return Report(api, fitted(api, study, sampler=SHORT), checks=True)


@pytest.fixture(scope="session")
def evidence(api):
    """Sixteen models and no groups. Most participants favour M9."""
    rng = np.random.default_rng(0)
    names = HOSTILE + [f"M{m}" for m in range(len(HOSTILE), 16)]
    values = rng.normal(0, 2, (40, 16)) + 5 * (np.arange(16) == 9)
    entries = [
        {"id": str(who), "log_evidence": dict(zip(names, row, strict=True))}
        for who, row in enumerate(values.tolist())
    ]
    response = api.post("/v1/fits", json={"evidence": entries, "sampler": QUICK})
    return Report(api, succeeded(api, response))


@pytest.fixture(scope="session")
def unconverged(api):
    sampler = {"draws": 20, "tune": 10, "retries": 1}
    return Report(api, fitted(api, simulated(api, groups(10, 10)), sampler=sampler), checks=True)


@pytest.fixture(scope="session")
def plan(api):
    design = [
        {"group": {"age": "5"}, "shares": {"RAND": 0.8, "PERM": 0.1, "CA": 0.1}},
        {"group": {"age": "7"}, "shares": {"RAND": 0.1, "PERM": 0.8, "CA": 0.1}},
    ]
    request = {"groups": design, "sizes": [10, 40], "replicates": 3, "seed": 4}
    return Report(api, succeeded(api, api.post("/v1/plans", json=request)), "plans")
