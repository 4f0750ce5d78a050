"""What fits of many simulated studies found, beside the truth."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from eigmix.arrays import Bools, Floats
from eigmix.mixture.comparisons import main_effects
from eigmix.mixture.draws import strategy_pairs
from eigmix.mixture.estimates import estimate
from eigmix.mixture.outcome import PhaseFit
from eigmix.planning.design import Design
from eigmix.planning.simulation import Simulated
from eigmix.study import Roster


class Quantity(NamedTuple):
    """A weighted sum of one phase's shares. `weights` is (the roster's group, strategy).

    A share has no `comparison`, a contrast has no `strategy`, and a main effect has no `group`.
    """

    group: int | None
    factor: str | None
    strategy: str | None
    comparison: str | None
    weights: Floats


def quantities(
    roster: Roster, groups: Sequence[int], strategies: tuple[str, ...]
) -> Iterator[Quantity]:
    one_group, one_strategy = np.eye(len(roster.groups)), np.eye(len(strategies))
    for k in groups:
        for place, name in enumerate(strategies):
            yield Quantity(k, None, name, None, np.outer(one_group[k], one_strategy[place]))
        for name, later, earlier in strategy_pairs(strategies):
            yield Quantity(
                k,
                None,
                None,
                name,
                np.outer(one_group[k], one_strategy[later] - one_strategy[earlier]),
            )
    for factor in roster.factors:
        for effect in main_effects(roster, "", groups, factor):
            high, low = (
                one_group[list(side.groups)].mean(axis=0) for side in (effect.later, effect.earlier)
            )
            for place, name in enumerate(strategies):
                yield Quantity(
                    None, factor, name, effect.name, np.outer(high - low, one_strategy[place])
                )


class Finding(NamedTuple):
    """One quantity in one replicate."""

    truth: float
    mean: float
    hdi_low: float
    hdi_high: float


def findings(
    design: Design, roster: Roster, phase: str, fit: PhaseFit
) -> Iterator[tuple[Quantity, Finding]]:
    draws = fit.draws
    by_values = {group.values: group for group in design.groups}
    truth = np.array(
        [by_values[values].shares_in(phase, draws.strategies) for values in roster.groups]
    )
    for quantity in quantities(roster, draws.groups.tolist(), draws.strategies):
        found = estimate(np.tensordot(quantity.weights[draws.groups], draws.share))
        true = round(float((quantity.weights * truth).sum()), 12) + 0.0
        yield quantity, Finding(true, found.mean, found.hdi_low, found.hdi_high)


def confusion(design: Design, simulated: Simulated, phase: str, fit: PhaseFit) -> Floats:
    """Members by (true strategy, likeliest fitted strategy)."""
    counts = np.zeros((len(design.strategies), len(fit.draws.strategies)))
    true = simulated.strategy[phase][fit.statistics.members]
    np.add.at(counts, (true, fit.summary.strategy_probabilities.argmax(axis=1)), 1)
    return counts


@dataclass(frozen=True)
class Power:
    """How often the HDI lay wholly on the true side of 0, or on either where there is none."""

    true_difference: float
    power: float
    mcse: float
    replicates: int


@dataclass(frozen=True)
class Recovery:
    true_share: float
    bias: float
    rmse: float
    coverage: float
    coverage_mcse: float
    replicates: int


def power(found: Sequence[Finding]) -> Power:
    truth, _, low, high = np.array(found).T
    hits = ((low > 0) & (truth >= 0)) | ((high < 0) & (truth <= 0))
    return Power(float(truth[0]), *_rate(hits), len(found))


def recovery(found: Sequence[Finding]) -> Recovery:
    truth, mean, low, high = np.array(found).T
    errors = mean - truth
    covered = _rate((low <= truth) & (truth <= high))
    return Recovery(
        float(truth[0]),
        float(errors.mean()),
        float(np.sqrt((errors**2).mean())),
        *covered,
        len(found),
    )


def _rate(hits: Bools) -> tuple[float, float]:
    """A proportion and its Monte Carlo error, after Agresti and Coull so that it is never 0."""
    adjusted = (hits.sum() + 2) / (len(hits) + 4)
    return float(hits.mean()), float(np.sqrt(adjusted * (1 - adjusted) / (len(hits) + 4)))
