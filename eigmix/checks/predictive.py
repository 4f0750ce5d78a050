"""Posterior predictive checks: how often options of some sort were taken, beside the model's count.

Each choice is replicated on the history that the participant really had, with their strategy
drawn from its posterior.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from eigmix.arrays import Bools, Floats, Ints
from eigmix.beliefs import BEST_WITHIN
from eigmix.mixture.draws import Draws
from eigmix.mixture.likelihood import mix, profiles
from eigmix.mixture.statistics import Statistics
from eigmix.mixture.valuation import option_values
from eigmix.study import Study

DRAWS = 200
REPLICATES = 50
# A larger study is checked on a random sample of each group's members, of about this many options.
OPTIONS = 400_000
FAMILY_LEVEL = 0.05


@dataclass(frozen=True)
class Predicted:
    """Proportions of `choices`, with the central 95% of the replicates, and a two-sided p."""

    group: int
    choice: str
    statistic: str
    choices: int
    observed: float
    predicted: float
    low: float
    high: float
    p: float


def threshold(tests: int) -> float:
    """Bonferroni's level, but never one that the replicates are too few to reach."""
    return max(FAMILY_LEVEL / max(tests, 1), 3 / (DRAWS * REPLICATES))


def predictive_checks(
    study: Study, statistics: Statistics, draws: Draws, rng: np.random.Generator
) -> Iterator[Predicted]:
    shares, temperatures = draws.by_draw(DRAWS)
    terms, groups = statistics.terms, len(statistics.groups)
    for choices in statistics.choices:
        kind = choices.kind
        picked = _sample(choices.member, statistics.group, OPTIONS // kind.width(study), rng)
        trials, member = kind.trials(study)[picked], choices.member[picked]
        group = statistics.group[member]
        sorts: dict[str, Bools] = {}
        values = np.zeros((len(statistics.strategies), len(trials), kind.width(study)))
        for name in choices.valuations:
            own, taken = option_values(study, kind, trials, name)
            sorts[f"a best option for {name}"] = own >= own.max(axis=1, keepdims=True) - BEST_WITHIN
            absent = np.where(np.isfinite(own), 0.0, -np.inf)
            values[statistics.strategies.index(name)] = np.nan_to_num(own, neginf=0.0)
        sorts |= kind.habits(study, trials)
        is_of_sort = np.array(list(sorts.values()), dtype=float)
        in_group = (group[:, None] == np.arange(groups)).astype(float)

        members, whose = np.unique(member, return_inverse=True)
        counts = []
        for share, temperature in zip(shares, temperatures, strict=True):
            posterior = mix(share, profiles(temperature, terms)[0], terms)[1]
            strategy = rng.multinomial(1, posterior[statistics.row[members]]).argmax(axis=1)
            logits = values[strategy[whose], np.arange(len(trials))]
            logits *= temperature[choices.temperature[picked], None]
            p = np.einsum("sco,co->sc", is_of_sort, softmax(logits + absent, axis=1))
            counts.append(_totals(p @ in_group, p**2 @ in_group, rng))
        replicated = np.concatenate(counts)
        observed = is_of_sort[:, np.arange(len(trials)), taken] @ in_group

        for k in np.unique(group).tolist():
            made = int((group == k).sum())
            for sort, statistic in enumerate(sorts):
                seen, expected = observed[sort, k], replicated[:, sort, k]
                beyond = min((expected <= seen).sum(), (expected >= seen).sum())
                low, high = np.quantile(expected / made, [0.025, 0.975]).tolist()
                yield Predicted(
                    group=int(statistics.groups[k]),
                    choice=kind.name,
                    statistic=statistic,
                    choices=made,
                    observed=float(seen / made),
                    predicted=float(expected.mean() / made),
                    low=low,
                    high=high,
                    p=min(1.0, float(2 * (beyond + 1) / (len(expected) + 1))),
                )


def _sample(member: Ints, group: Ints, most: int, rng: np.random.Generator) -> Ints:
    """About `most` of the choices: all those of some members of every group."""
    if len(member) <= most:
        return np.arange(len(member))
    turn = np.empty(len(group))
    for k in range(group.max() + 1):
        turn[group == k] = rng.permutation(np.count_nonzero(group == k))
    return np.flatnonzero(turn[member] <= np.sort(turn[member])[most])


def _totals(sums: Floats, squares: Floats, rng: np.random.Generator) -> Ints:
    """Replicates of a count of independent events, as a binomial of the same mean and variance."""
    tries = np.ceil(sums**2 / np.maximum(squares, 1e-300) - 1e-9).clip(1)
    return rng.binomial(
        tries.astype(np.int64), (sums / tries).clip(0, 1), (REPLICATES, *sums.shape)
    )
