"""One phase of a study, reduced to what the likelihood needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from eigmix.arrays import Floats, Ints
from eigmix.evidence import Evidence
from eigmix.mixture.choices import Kind, kinds_made
from eigmix.mixture.terms import Terms, Valued, merge
from eigmix.mixture.valuation import Valuation, value_choices
from eigmix.spaces import RAND
from eigmix.study import Study


class Choices(NamedTuple):
    """All choices of a kind: who made each, its temperature, and each space's valuation."""

    kind: Kind
    member: Ints
    temperature: Ints
    valuations: dict[str, Valuation]


@dataclass(frozen=True)
class Statistics:
    """`members` and `groups` are those of the roster that take part, and all else counts in them.

    `group`, `row` and `baseline` have an entry for each member. Profiles are relative to the
    baseline log likelihood. `temperatures` is (temperature, 2): its group and its kind.
    """

    strategies: tuple[str, ...]
    members: Ints
    groups: Ints
    group: Ints
    row: Ints
    baseline: Floats
    temperatures: Ints
    choices: tuple[Choices, ...]
    terms: Terms

    @property
    def kinds(self) -> list[str]:
        return [choices.kind.name for choices in self.choices]


def reduce_phase(
    data: Study | Evidence,
    phase: str,
    strategies: Sequence[str],
    tick: Callable[[], None] = lambda: None,
) -> Statistics:
    if isinstance(data, Evidence):
        return _of_evidence(data, tuple(strategies))
    return _of_study(data, kinds_made(data, phase), tuple(strategies), tick)


def _of_evidence(evidence: Evidence, models: tuple[str, ...]) -> Statistics:
    values = evidence.log_evidence[:, [evidence.models.index(name) for name in models]]
    group, baseline = evidence.roster.group, values.max(axis=1)
    terms, row = merge([], 0, values - baseline[:, None], group)
    members, groups, none = np.arange(len(group)), np.unique(group), np.empty((0, 2), np.int64)
    return Statistics(models, members, groups, group, row, baseline, none, (), terms)


def _of_study(
    study: Study, kinds: list[Kind], strategies: tuple[str, ...], tick: Callable[[], None]
) -> Statistics:
    """The baseline is RAND's log likelihood."""
    made = [kind.trials(study) for kind in kinds]
    members = np.unique(study.member[np.concatenate(made)])
    groups, group = np.unique(study.roster.group[members], return_inverse=True)
    who = [np.searchsorted(members, study.member[trials]) for trials in made]
    used = np.column_stack(
        [np.bincount(group[member], minlength=len(groups)) > 0 for member in who]
    )
    temperatures, numbers = np.argwhere(used), used.cumsum().reshape(used.shape) - 1

    choices, parts, baseline = [], [], np.zeros(len(members))
    for kind, trials, member, number in zip(kinds, made, who, numbers.T, strict=True):
        baseline -= np.bincount(member, np.log(kind.options(study, trials)), len(members))
        valued = {
            name: value_choices(study, kind, name, tick) for name in strategies if name != RAND
        }
        choices.append(Choices(kind, member, number[group[member]], valued))
        for name, valuation in valued.items():
            cell = member * len(strategies) + strategies.index(name)
            parts.append(Valued(cell, choices[-1].temperature, valuation))
    offsets = np.outer(-baseline, [name != RAND for name in strategies])
    terms, row = merge(parts, len(temperatures), offsets, group)
    return Statistics(
        strategies, members, groups, group, row, baseline, temperatures, tuple(choices), terms
    )
