"""Leave-one-participant-out cross-validation, by Pareto-smoothed importance sampling."""

from dataclasses import dataclass

import numpy as np
from arviz_stats.base import array_stats
from scipy.special import logsumexp

from eigmix.arrays import Floats, Ints

# A larger study is checked on a random sample of this many members.
MEMBERS = 2_000


@dataclass(frozen=True)
class Loo:
    """The arrays have an entry for each of `members`, and the totals are scaled up to everyone.

    `pareto_k` is NaN where a likelihood does not vary, so that its elpd is exact.
    """

    members: Ints
    elpd: Floats
    pareto_k: Floats
    good_k: float
    total: float
    se: float
    effective_parameters: float


def leave_one_out(members: Ints, everyone: int, log_likelihood: Floats) -> Loo:
    """`log_likelihood` is (member, draw)."""
    draws = log_likelihood.shape[1]
    within = logsumexp(log_likelihood, axis=1) - np.log(draws)
    elpd, pareto_k = within.copy(), np.full(len(members), np.nan)
    varies = np.ptp(log_likelihood, axis=1) > 1e-8
    if varies.any():
        log_weights, pareto_k[varies] = array_stats.psislw(log_likelihood[varies])
        elpd[varies] = logsumexp(log_weights + log_likelihood[varies], axis=1)
    return Loo(
        members=members,
        elpd=elpd,
        pareto_k=pareto_k,
        good_k=min(0.7, float(1 - 1 / np.log10(draws))),
        total=float(everyone * elpd.mean()),
        se=float(everyone * elpd.std() / np.sqrt(len(members))),
        effective_parameters=float(everyone * (within - elpd).mean()),
    )
