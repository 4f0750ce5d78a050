"""What the data alone say of each temperature, which tells the sampler how to centre it.

This is a rough normal approximation. It changes how fast chains mix, never what they converge to.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from eigmix.arrays import Floats
from eigmix.mixture.likelihood import log_likelihood
from eigmix.mixture.settings import Priors
from eigmix.mixture.statistics import Statistics

# The precision of the broad prior that keeps the search finite, on log temperatures.
BROAD = 2.0
STEP = 1e-4


def centre(statistics: Statistics, priors: Priors) -> tuple[Floats, Floats]:
    """The location and precision of the likelihood of each log temperature, shares summed out."""
    group, kind = statistics.temperatures.T
    if not len(group):
        return np.empty(0), np.empty(0)
    strategies = len(statistics.strategies)
    shape = len(statistics.groups), strategies + len(statistics.choices)
    typical = np.log(priors.mu.floor + np.exp(priors.mu.log_mean))

    def cost(flat: Floats) -> tuple[float, Floats]:
        """Of each group's logits of shares, then its log temperatures less the typical one."""
        logits, offsets = np.split(flat.reshape(shape), [strategies], axis=1)
        shares, temperatures = softmax(logits, axis=1), np.exp(typical + offsets[group, kind])
        value, by_share, by_temperature = log_likelihood(shares, temperatures, statistics.terms)
        users = by_share * shares + 1
        level = logits.sum(axis=1, keepdims=True)
        value += np.log(shares).sum() - ((level**2).sum() + BROAD * (offsets**2).sum()) / 2
        slope = np.hstack(
            [users - shares * users.sum(axis=1, keepdims=True) - level, -BROAD * offsets]
        )
        slope[group, strategies + kind] += by_temperature * temperatures
        return -value, -slope.ravel()

    count = shape[0] * shape[1]
    search = minimize(
        cost,
        np.zeros(count),
        jac=True,
        bounds=[(-15, 15)] * count,
        options={"maxiter": 100, "ftol": 1e-7},
    )
    # Groups are independent here, so one step in all of them gives a row of every group's Hessian.
    steps = STEP * np.tile(np.eye(shape[1]), shape[0])
    slope = cost(search.x)[1]
    hessians = (
        np.stack([(cost(search.x + step)[1] - slope).reshape(shape) for step in steps], 1) / STEP
    )
    variance = np.linalg.pinv(hessians)[group, strategies + kind, strategies + kind]
    offset = search.x.reshape(shape)[group, strategies + kind]
    precision = np.where(variance > 0, np.maximum(1 / variance - BROAD, 0), 0)
    return typical + offset * (1 + BROAD / np.maximum(precision, BROAD)), precision
