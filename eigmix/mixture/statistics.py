"""One phase of a study, reduced to what the likelihood needs.

For a softmax, log p = temperature * gap - log Z(menu), so a member's log likelihood under a
strategy is a weighted sum of the temperatures and of the few distinct menus' log Z.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from eigmix.arrays import Floats, Ints, distinct, distinct_rows, fingerprints, row_keys, spans
from eigmix.evidence import Evidence
from eigmix.mixture.choices import Kind, kinds_made
from eigmix.mixture.valuation import DIGITS, Valuation, value_choices
from eigmix.spaces import RAND
from eigmix.study import Study

# Unsigned, so that compiled loops need not allow for negative indices.
type Index = NDArray[np.uint32]


class Terms(NamedTuple):
    """The likelihood's data, all flat. A `start` array says where each one's entries begin.

    A *level* is a gap at a temperature, and a *menu* counts options by level. A *profile* is a log
    likelihood: an offset plus weighted *features*, which are the temperatures and then the menus'
    log Z. A *row* stands for `row_weight` members alike, and has a profile for each strategy.
    """

    level_temperature: Index
    level_gap: Floats
    menu_start: Index
    menu_level: Index
    menu_count: Floats
    profile_offset: Floats
    profile_start: Index
    profile_feature: Index
    profile_weight: Floats
    row_profile: Index
    row_group: Index
    row_weight: Floats


class Choices(NamedTuple):
    """All choices of a kind: who made each, its temperature, and each space's valuation."""

    kind: Kind
    member: Ints
    temperature: Ints
    options: Floats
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
        offsets = data.log_evidence[:, [data.models.index(name) for name in strategies]]
        members, made = np.arange(len(offsets)), []
    else:
        made = [(kind, kind.trials(data)) for kind in kinds_made(data, phase)]
        members = np.unique(np.concatenate([data.member[trials] for _, trials in made]))
    groups, group = np.unique(data.roster.group[members], return_inverse=True)
    used = np.zeros((len(groups), len(made)), dtype=bool)
    choices = []
    if isinstance(data, Evidence):
        baseline = offsets.max(axis=1)
        offsets = offsets - baseline[:, None]
    else:
        who = [np.searchsorted(members, data.member[trials]) for _, trials in made]
        for column, member in enumerate(who):
            used[group[member], column] = True
        numbers = used.cumsum().reshape(used.shape) - 1
        for column, ((kind, trials), member) in enumerate(zip(made, who, strict=True)):
            valued = {s: value_choices(data, kind, s, tick) for s in strategies if s != RAND}
            temperature = numbers[group[member], column]
            choices.append(Choices(kind, member, temperature, kind.options(data, trials), valued))
        guessing = [np.bincount(c.member, -np.log(c.options), len(members)) for c in choices]
        baseline = np.sum(guessing, axis=0)
        offsets = np.outer(-baseline, [name != RAND for name in strategies])
    terms, row = _terms(choices, strategies, int(used.sum()), offsets, group)
    return Statistics(
        tuple(strategies),
        members,
        groups,
        group,
        row,
        baseline,
        np.argwhere(used),
        tuple(choices),
        terms,
    )


def _terms(
    choices: Sequence[Choices],
    strategies: Sequence[str],
    temperatures: int,
    offsets: Floats,
    group: Ints,
) -> tuple[Terms, Ints]:
    """Merge what is alike at each step: menus, levels, profiles and rows."""
    menus: dict[tuple[int, bytes], int] = {}
    entries = [(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))]
    for each in choices:
        for name, valued in each.valuations.items():
            examples, which = distinct(valued.menu * temperatures + each.temperature)
            numbers = [
                menus.setdefault((temperature, valued.menus[menu].tobytes()), len(menus))
                for temperature, menu in zip(
                    each.temperature[examples], valued.menu[examples], strict=True
                )
            ]
            owner = each.member * len(strategies) + strategies.index(name)
            entries.append((owner, each.temperature, valued.gap))
            entries.append(
                (owner, temperatures + np.array(numbers)[which], np.full(len(owner), -1.0))
            )

    owner, feature, weight = map(np.concatenate, zip(*entries, strict=True))
    examples, which = distinct(owner * (temperatures + len(menus)) + feature)
    weight = np.bincount(which, weight).round(DIGITS)
    kept = examples[weight != 0]
    owner, feature, weight = owner[kept], feature[kept], weight[weight != 0]
    bounds = np.searchsorted(owner, np.arange(offsets.size + 1))
    sums = fingerprints(row_keys(np.column_stack([feature, weight])), bounds[:-1], bounds[1:])
    flat = offsets.ravel().round(DIGITS)
    profiles, profile = distinct_rows(np.column_stack([sums, flat.view(np.uint64)]))
    # In the order of their members, so that the loops over them read memory in order.
    profiles, profile = np.sort(profiles), np.argsort(np.argsort(profiles))[profile]
    picked = spans(bounds[profiles], bounds[profiles + 1])
    profile = profile.reshape(offsets.shape)
    rows, row = distinct_rows(np.column_stack([group, profile]))
    rows, row = np.sort(rows), np.argsort(np.argsort(rows))[row]

    levels = [np.frombuffer(text).reshape(2, -1) for _, text in menus]
    sizes = [level.shape[1] for level in levels]
    gaps, counts = np.concatenate([np.empty((2, 0)), *levels], axis=1)
    at = np.repeat([temperature for temperature, _ in menus], sizes)
    examples, level = distinct_rows(np.column_stack([at, gaps]))
    return Terms(
        level_temperature=_index(at[examples]),
        level_gap=gaps[examples],
        menu_start=_index(np.cumsum([0, *sizes])),
        menu_level=_index(level),
        menu_count=np.ascontiguousarray(counts),
        profile_offset=flat[profiles],
        profile_start=_index(np.append(0, np.diff(bounds)[profiles].cumsum())),
        profile_feature=_index(feature[picked]),
        profile_weight=weight[picked].astype(float),
        row_profile=_index(profile[rows].ravel()),
        row_group=_index(group[rows]),
        row_weight=np.bincount(row).astype(float),
    ), row


def _index(values: NDArray[Any]) -> Index:
    return values.astype(np.uint32)
