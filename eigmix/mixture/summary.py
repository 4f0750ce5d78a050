"""One phase's draws, summed up."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from eigmix.arrays import Floats, Ints
from eigmix.mixture.draws import Draws, strategy_pairs
from eigmix.mixture.estimates import Diagnostics, Difference, Estimate, difference, estimate, mixing
from eigmix.mixture.likelihood import profiles, summed_posterior
from eigmix.mixture.statistics import Statistics


@dataclass(frozen=True)
class Summary:
    """Nested lists and arrays start with the axis of groups, but for `strategy_probabilities`.

    That is (member, strategy). `exceedance` is (group, strategy): the probability that the
    strategy is the commonest. `contrasts` and `separation` follow `strategy_pairs`.
    """

    shares: list[list[Estimate]]
    exceedance: Floats
    contrasts: list[list[Difference]]
    temperatures: list[Estimate]
    alpha: list[Estimate]
    mu: list[Estimate]
    strategy_probabilities: Floats
    separation: Floats


def contrasts(share: Floats, strategies: tuple[str, ...]) -> Iterator[Floats]:
    """The draws of each contrast in one group, whose shares are (strategy, chain, draw)."""
    return (share[later] - share[earlier] for _, later, earlier in strategy_pairs(strategies))


def diagnose(draws: Draws, tick: Callable[[], None]) -> Diagnostics:
    def quantities() -> Iterator[Floats]:
        for share in draws.share:
            yield from share
            yield from contrasts(share, draws.strategies)
        for others in draws.temperature, draws.alpha, draws.mu:
            yield from others

    found = []
    for quantity in quantities():
        found.append(mixing(quantity))
        tick()
    rhat, bulk, tail = np.array(found).T
    return Diagnostics(
        float(rhat.max()), float(bulk.min()), float(tail.min()), int(draws.diverging.sum())
    )


def summarise(statistics: Statistics, draws: Draws, tick: Callable[[], None]) -> Summary:
    shares, differences, exceedance = [], [], []
    for share in draws.share:
        shares.append([estimate(each) for each in share])
        differences.append([difference(each) for each in contrasts(share, draws.strategies)])
        commonest = share.argmax(axis=0).ravel()
        exceedance.append(np.bincount(commonest, minlength=len(share)) / len(commonest))
        tick()
    return Summary(
        shares=shares,
        exceedance=np.array(exceedance),
        contrasts=differences,
        temperatures=[estimate(each) for each in draws.temperature],
        alpha=[estimate(each) for each in draws.alpha],
        mu=[estimate(each) for each in draws.mu],
        strategy_probabilities=_strategy_probabilities(statistics, draws, tick),
        separation=_separation(statistics, draws),
    )


def _strategy_probabilities(
    statistics: Statistics, draws: Draws, tick: Callable[[], None]
) -> Floats:
    """The posterior mean of p(z | shares, temperatures, data), on thinned draws."""
    terms = statistics.terms
    # The more members, the tighter the posterior, and the fewer draws their means need.
    share, temperature = draws.by_draw(max(2_000, 4_000_000 // len(terms.row_profile)))
    step = max(1, 10_000_000 // len(terms.row_profile))
    total = np.zeros((len(terms.row_group), len(draws.strategies)))
    for start in range(0, len(share), step):
        total += summed_posterior(
            share[start : start + step], temperature[start : start + step], terms
        )
        tick()
    return total[statistics.row] / len(share)


def _separation(statistics: Statistics, draws: Draws) -> Floats:
    """How many members with a known strategy would say as much as each group's data do.

    A member whose log likelihoods differ by d has tanh(d / 2) ** 2 of such a member's Fisher
    information about an even split between the two strategies.
    """
    terms = statistics.terms
    log_p, _ = profiles(draws.temperature.mean(axis=(1, 2)), terms)
    by_row = log_p[terms.row_profile].reshape(len(terms.row_group), -1)
    return np.column_stack(
        [
            np.bincount(
                terms.row_group, terms.row_weight * np.tanh((by_row[:, a] - by_row[:, b]) / 2) ** 2
            )
            for _, a, b in strategy_pairs(draws.strategies)
        ]
    )


def informative_choices(statistics: Statistics, kind: int, strategies: tuple[int, ...]) -> Ints:
    """How many of each group's choices of a kind these strategies do not all make alike."""
    choices = statistics.choices[kind]
    valued = [choices.valuations.get(statistics.strategies[each]) for each in strategies]
    shapes = np.array(
        [np.zeros_like(choices.member) if each is None else each.shape for each in valued]
    )
    differ = (shapes != shapes[0]).any(axis=0)
    return np.bincount(statistics.group[choices.member[differ]], minlength=len(statistics.groups))
