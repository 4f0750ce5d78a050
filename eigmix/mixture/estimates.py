"""What is said of one quantity's draws, (chain, draw): its estimate, and whether to trust it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from arviz_stats.base import array_stats
from scipy.special import ndtri

from eigmix.arrays import Floats

HDI_MASS = 0.95
MAX_RHAT = 1.01
MIN_ESS = 400

_BATCHES = 16


@dataclass(frozen=True)
class Estimate:
    mean: float
    sd: float
    hdi_low: float
    hdi_high: float


@dataclass(frozen=True)
class Difference(Estimate):
    """`borderline`: an end of the HDI is within Monte Carlo error of 0."""

    p_above_zero: float
    excludes_zero: bool
    borderline: bool


def estimate(draws: Floats, mass: float = HDI_MASS) -> Estimate:
    low, high = array_stats.hdi(draws.ravel(), prob=mass).tolist()
    return Estimate(float(draws.mean()), float(draws.std(ddof=1)), low, high)


def difference(draws: Floats, mass: float = HDI_MASS) -> Difference:
    whole = estimate(draws, mass)
    ends = np.abs([whole.hdi_low, whole.hdi_high])
    # No end this far from 0 can be borderline, and finding its error is the larger cost.
    borderline = bool(ends.min() < whole.sd)
    if borderline:
        batches = draws.ravel()[: draws.size // _BATCHES * _BATCHES].reshape(_BATCHES, -1)
        # The ends of a shortest interval settle as the cube root of the number of draws.
        error = array_stats.hdi(batches, prob=mass).std(axis=0, ddof=1) / _BATCHES ** (1 / 3)
        borderline = bool((ends < 3 * error).any())
    return Difference(
        **vars(whole),
        p_above_zero=float((draws > 0).mean()),
        excludes_zero=whole.hdi_low > 0 or whole.hdi_high < 0,
        borderline=borderline,
    )


@dataclass(frozen=True)
class Diagnostics:
    """The worst values over every quantity. NaN, as from a stuck chain, is never converged."""

    max_rhat: float
    min_ess_bulk: float
    min_ess_tail: float
    divergences: int

    @property
    def converged(self) -> bool:
        enough = self.min_ess_bulk >= MIN_ESS and self.min_ess_tail >= MIN_ESS
        return self.max_rhat < MAX_RHAT and enough and not self.divergences


def mixing(draws: Floats) -> tuple[float, float, float]:
    """Rank-normalised R-hat, and bulk and tail ESS, equal to ArviZ's own.

    Ranking is most of their cost in ArviZ, which does it anew for each. Here it is shared.
    """
    half = draws.shape[1] // 2
    split = np.vstack([draws[:, :half], draws[:, -half:]])
    bulk, folded = _normal_scores(split), _normal_scores(np.abs(split - np.median(split)))
    with np.errstate(divide="ignore", invalid="ignore"):
        rhat = array_stats.rhat(np.stack([bulk, folded]), method="identity").max()
        tails = [split <= edge for edge in np.quantile(draws, [0.05, 0.95])]
        ess = array_stats.ess(np.stack([bulk, *tails]), method="identity")
    return float(rhat), float(ess[0]), float(ess[1:].min())


def _normal_scores(values: Floats) -> Floats:
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    scores: Floats = _by_twice_rank(values.size)[2 * counts.cumsum() - counts + 1][which]
    return scores


@lru_cache(maxsize=2)
def _by_twice_rank(count: int) -> Floats:
    """Blom's scores. Tied values share a mean rank, which may end in a half."""
    scores: Floats = ndtri((np.arange(2 * count + 1) / 2 - 3 / 8).clip(0) / (count + 1 / 4))
    return scores
