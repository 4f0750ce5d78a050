import csv

import numpy as np
import pytest

from tests.support.studies import by, codes, ok, refused, shared_data, succeeded


def compare(api, job, **params):
    return ok(api.get(f"/v1/fits/{job['id']}/comparisons", params=params))


def sure(api, counts):
    """A fit of participants whose model is certain, so that each posterior is a known Beta."""
    evidence = [
        {
            "id": f"{age}{load}{n}",
            "group": {"age": age, "load": load},
            "log_evidence": {"A": -3000 - 500 * (n >= a), "B": -3250},
        }
        for (age, load), (a, b) in counts.items()
        for n in range(a + b)
    ]
    return succeeded(api, api.post("/v1/fits", json={"evidence": evidence}))


def test_comparisons_equal_those_of_known_posteriors(api):
    counts = {
        ("5", "high"): (2, 8),
        ("5", "low"): (4, 4),
        ("7", "high"): (9, 1),
        ("7", "low"): (0, 3),
        ("7", "none"): (20, 0),
    }
    job = sure(api, counts)
    rng = np.random.default_rng(1)
    share = {cell: rng.beta(a + 1, b + 1, 400_000) for cell, (a, b) in counts.items()}
    # The load "none" has no five-year-olds, so it stays out of the effect of age.
    effect = (share["7", "high"] + share["7", "low"] - share["5", "high"] - share["5", "low"]) / 2
    row, mirrored = compare(api, job, factor="age", hdi_mass=0.8)["comparisons"]
    assert (row["phase"], row["strategy"], row["comparison"]) == ("evidence", "A", "7 - 5")
    assert row["mean"] == pytest.approx(effect.mean(), abs=0.005)
    assert row["p_above_zero"] == pytest.approx((effect > 0).mean(), abs=0.015)
    assert ((effect > row["hdi_low"]) & (effect < row["hdi_high"])).mean() == pytest.approx(
        0.8, abs=0.015
    )
    assert mirrored["mean"] == pytest.approx(-row["mean"])
    assert (row["unpaired"], row["confounded"]) == (False, False)

    row, _ = compare(api, job, group=["age=5, load=low", "age=7, load=low"])["comparisons"]
    assert row["comparison"] == "(age=7, load=low) - (age=5, load=low)"
    assert row["mean"] == pytest.approx(1 / 5 - 1 / 2, abs=0.005)
    shares = job["result"]["phases"]["evidence"]["shares"][::2]
    assert [row["exceedance"] for row in shares] == pytest.approx(
        [(s > 0.5).mean() for s in share.values()], abs=0.015
    )


def test_levels_with_nothing_in_common_are_called_confounded(api):
    answer = compare(api, sure(api, {("5-6", "high"): (2, 2), ("7", "low"): (2, 2)}), factor="age")
    assert codes(answer) == ["confounded"]
    assert answer["comparisons"][0]["comparison"] == "7 - (5-6)"


def test_the_phases_of_the_example(api, example_fit):
    phases = example_fit["result"]["phases"]
    learning, test = (by(phases[name]["shares"], "group", "strategy") for name in phases)
    rows = by(compare(api, example_fit, kind="phases")["comparisons"], "group", "strategy")
    assert rows.keys() == learning.keys()
    for key, row in rows.items():
        assert (row["comparison"], row["unpaired"]) == ("test - learning", True)
        assert row["mean"] == pytest.approx(test[key]["mean"] - learning[key]["mean"])
    assert len(compare(api, example_fit)["comparisons"]) == 3 * (2 * (3 + 1 + 15) + 6)
    assert "Did you mean 'age'?" in refused(
        api.get(f"/v1/fits/{example_fit['id']}/comparisons?factor=Age")
    )


def test_fraessle_2016_gives_spms_result(api):
    folder = shared_data("fraessle-2016")
    table, spm = (
        list(csv.DictReader((folder / name).read_text().splitlines()))
        for name in ["log_evidence.csv", "spm_results.csv"]
    )
    evidence = [
        {"id": row.pop("subject"), "log_evidence": {k: float(v) for k, v in row.items()}}
        for row in table
    ]
    result = succeeded(api, api.post("/v1/fits", json={"evidence": evidence}))["result"]
    assert result["converged"]
    for ours, theirs in zip(result["phases"]["evidence"]["shares"], spm, strict=True):
        assert ours["strategy"] == theirs["model"]
        assert ours["mean"] == pytest.approx(float(theirs["exp_r"]), abs=0.005)
        assert ours["exceedance"] == pytest.approx(float(theirs["xp"]), abs=0.02)
