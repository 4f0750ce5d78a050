"""Fits of log evidences, beside the Gibbs sampler that their model allows."""

import itertools
import json

import arviz
import numpy as np

from benchmarks import baselines
from benchmarks.harness import WORKER, Row, service, timed

CHAINS, DRAWS = 4, 5_000


def summarised(shares):
    """ArviZ's summary of what a fit also diagnoses: every share, and every pair's difference."""
    pairs = itertools.combinations(range(shares.shape[-1]), 2)
    quantities = np.dstack([shares, *(shares[..., b] - shares[..., a] for a, b in pairs)])
    draws = arviz.from_dict({"posterior": {"quantity": quantities}})
    return arviz.summary(draws, ci_kind="hdi", ci_prob=0.95, round_to="none")


def compared(ours, size, models):
    values = np.random.default_rng().normal(-2000, 3, (size, models))
    entries = [
        {"id": id, "log_evidence": {f"M{m}": value for m, value in enumerate(row)}}
        for id, row in enumerate(values.tolist())
    ]
    request = json.dumps({"evidence": entries})
    seconds, megabytes, job = ours.measure(lambda: ours.job("/v1/fits", request), where=WORKER)
    assert job["result"]["converged"]
    rate = job["result"]["phases"]["evidence"]["diagnostics"]["min_ess_bulk"] / seconds
    bare, shares = timed(lambda: np.stack([baselines.gibbs(values, DRAWS) for _ in range(CHAINS)]))
    summing_up, summary = timed(lambda: summarised(shares))
    theirs = summary["ess_bulk"].min() / (bare + summing_up)
    shared = f"{size:,} by {models} models", seconds, megabytes
    yield Row("Fit, by time", *shared, "as many draws by Gibbs in NumPy, unsummarised", bare)
    yield Row(
        "Fit, by rate",
        *shared,
        "those draws and ArviZ's summary",
        bare + summing_up,
        ratio=rate / theirs,
        note=f"{rate:,.0f} against {theirs:,.0f} effective draws a second",
    )


def rows():
    summarised(np.random.default_rng().random((CHAINS, 100, 2)))  # ArviZ imports on first use.
    with service() as ours:
        yield from compared(ours, 20, 16)
        yield from compared(ours, 5_000, 4)
