"""The mixture's likelihood, with each member's strategy summed out, and its gradient.

`shares` is (group, strategy), and `temperatures` is flat. A leading axis holds draws.
"""

import numpy as np

from eigmix.arrays import Floats, Ints
from eigmix.compiled import kernel
from eigmix.mixture.terms import Terms

# exp() of a log likelihood this near 0 can be used as it is, without taking the largest off.
SAFE = 200.0


@kernel
def profiles(temperatures: Floats, terms: Terms) -> tuple[Floats, Floats]:
    """Each profile's log likelihood, and the slope of each menu's log Z in its temperature."""
    weights = np.empty(len(terms.level_gap))
    for level in range(len(weights)):
        weights[level] = np.exp(
            temperatures[terms.level_temperature[level]] * terms.level_gap[level]
        )

    slopes = np.empty(len(terms.menu_start) - 1)
    features = np.empty(len(temperatures) + len(slopes))
    for at in range(len(temperatures)):
        features[at] = temperatures[at]
    for menu in range(len(slopes)):
        total = moment = 0.0
        for entry in range(terms.menu_start[menu], terms.menu_start[menu + 1]):
            weight = terms.menu_count[entry] * weights[terms.menu_level[entry]]
            total += weight
            moment += weight * terms.level_gap[terms.menu_level[entry]]
        features[len(temperatures) + menu] = np.log(total)
        slopes[menu] = moment / total

    log_p = np.empty(len(terms.profile_offset))
    for profile in range(len(log_p)):
        total = terms.profile_offset[profile]
        for entry in range(terms.profile_start[profile], terms.profile_start[profile + 1]):
            total += terms.profile_weight[entry] * features[terms.profile_feature[entry]]
        log_p[profile] = total
    return log_p, slopes


@kernel
def mix(shares: Floats, log_p: Floats, terms: Terms) -> tuple[Floats, Floats]:
    """Each row's log likelihood, and p(z | shares, temperatures, data) as (row, strategy)."""
    rows, strategies = len(terms.row_group), shares.shape[1]
    profile = terms.row_profile.reshape(rows, strategies)
    p = np.empty(len(log_p))
    for each in range(len(p)):
        p[each] = np.exp(min(log_p[each], SAFE))
    log_mixed, posterior = np.empty(rows), np.empty((rows, strategies))
    for row in range(rows):
        top = -np.inf
        for strategy in range(strategies):
            top = max(top, log_p[profile[row, strategy]])
        top = top if abs(top) > SAFE else 0.0
        total = 0.0
        for strategy in range(strategies):
            own = profile[row, strategy]
            joint = shares[terms.row_group[row], strategy] * (
                np.exp(log_p[own] - top) if top else p[own]
            )
            posterior[row, strategy] = joint
            total += joint
        log_mixed[row] = top + np.log(total)
        scale = 1 / total
        for strategy in range(strategies):
            posterior[row, strategy] *= scale
    return log_mixed, posterior


@kernel
def log_likelihood(
    shares: Floats, temperatures: Floats, terms: Terms
) -> tuple[float, Floats, Floats]:
    """The log likelihood less the baseline, and its gradient in the shares and the temperatures."""
    log_p, slopes = profiles(temperatures, terms)
    log_mixed, posterior = mix(shares, log_p, terms)
    rows, strategies = posterior.shape
    profile = terms.row_profile.reshape(rows, strategies)

    total = 0.0
    by_share, by_profile = np.zeros(shares.shape), np.zeros(len(log_p))
    for row in range(rows):
        total += terms.row_weight[row] * log_mixed[row]
        for strategy in range(strategies):
            users = terms.row_weight[row] * posterior[row, strategy]
            by_share[terms.row_group[row], strategy] += users
            by_profile[profile[row, strategy]] += users
    for group in range(len(shares)):
        for strategy in range(strategies):
            by_share[group, strategy] /= shares[group, strategy]

    by_feature = np.zeros(len(temperatures) + len(slopes))
    for each in range(len(log_p)):
        for entry in range(terms.profile_start[each], terms.profile_start[each + 1]):
            by_feature[terms.profile_feature[entry]] += (
                terms.profile_weight[entry] * by_profile[each]
            )
    for menu in range(len(slopes)):
        at = terms.level_temperature[terms.menu_level[terms.menu_start[menu]]]
        by_feature[at] += by_feature[len(temperatures) + menu] * slopes[menu]
    return total, by_share, by_feature[: len(temperatures)]


@kernel
def summed_posterior(shares: Floats, temperatures: Floats, terms: Terms) -> Floats:
    """The sum over draws of each row's strategy probabilities."""
    total = np.zeros((len(terms.row_group), shares.shape[2]))
    for draw in range(len(shares)):
        posterior = mix(shares[draw], profiles(temperatures[draw], terms)[0], terms)[1]
        for row in range(len(total)):
            for strategy in range(total.shape[1]):
                total[row, strategy] += posterior[row, strategy]
    return total


@kernel
def by_draw(
    shares: Floats, temperatures: Floats, terms: Terms, rows: Ints
) -> tuple[Floats, Floats]:
    """The log likelihood less the baseline, of all members and of some rows, as (row, draw)."""
    totals, some = np.zeros(len(shares)), np.empty((len(rows), len(shares)))
    for draw in range(len(shares)):
        log_mixed = mix(shares[draw], profiles(temperatures[draw], terms)[0], terms)[0]
        for row in range(len(log_mixed)):
            totals[draw] += terms.row_weight[row] * log_mixed[row]
        for place in range(len(rows)):
            some[place, draw] = log_mixed[rows[place]]
    return totals, some
