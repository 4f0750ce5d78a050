"""The likelihood's data, with everything that is alike merged.

For a softmax, log p = temperature * gap - log Z(menu). So a member's log likelihood under a
strategy is a weighted sum of the temperatures and of the few distinct menus' log Z.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from eigmix.arrays import Floats, Ints, distinct, distinct_rows, fingerprints, row_keys, spans
from eigmix.mixture.valuation import DIGITS, Valuation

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


class Valued(NamedTuple):
    """Choices under one strategy. Each has a temperature, and adds to a cell of `offsets`, flat."""

    cell: Ints
    temperature: Ints
    valuation: Valuation


def merge(
    parts: Sequence[Valued], temperatures: int, offsets: Floats, group: Ints
) -> tuple[Terms, Ints]:
    """The terms, and each member's row. `offsets` is (member, strategy)."""
    menus: dict[tuple[int, bytes], int] = {}
    cell, feature, weight = _weights(parts, temperatures, menus)
    bounds = np.searchsorted(cell, np.arange(offsets.size + 1))
    sums = fingerprints(row_keys(np.column_stack([feature, weight])), bounds[:-1], bounds[1:])
    flat = offsets.ravel().round(DIGITS)
    profiles, profile = _in_order(np.column_stack([sums, flat.view(np.uint64)]))
    entries = spans(bounds[profiles], bounds[profiles + 1])
    profile = profile.reshape(offsets.shape)
    rows, row = _in_order(np.column_stack([group, profile]))

    levels = [np.frombuffer(text).reshape(2, -1) for _, text in menus]
    sizes = [level.shape[1] for level in levels]
    gaps, counts = np.concatenate([np.empty((2, 0)), *levels], axis=1)
    at = np.repeat([temperature for temperature, _ in menus], sizes)
    examples, level = distinct_rows(np.column_stack([at, gaps]))
    terms = Terms(
        level_temperature=at[examples].astype(np.uint32),
        level_gap=gaps[examples],
        menu_start=np.cumsum([0, *sizes]).astype(np.uint32),
        menu_level=level.astype(np.uint32),
        menu_count=np.ascontiguousarray(counts),
        profile_offset=flat[profiles],
        profile_start=np.append(0, np.diff(bounds)[profiles].cumsum()).astype(np.uint32),
        profile_feature=feature[entries].astype(np.uint32),
        profile_weight=weight[entries].astype(float),
        row_profile=profile[rows].ravel().astype(np.uint32),
        row_group=group[rows].astype(np.uint32),
        row_weight=np.bincount(row).astype(float),
    )
    return terms, row


def _weights(
    parts: Sequence[Valued], temperatures: int, menus: dict[tuple[int, bytes], int]
) -> tuple[Ints, Ints, Floats]:
    """Each cell's weight on each feature, in that order. Numbers the menus as it meets them."""
    entries = [(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))]
    for cell, temperature, valued in parts:
        examples, which = distinct(valued.menu * temperatures + temperature)
        numbers = [
            menus.setdefault((at, valued.menus[menu].tobytes()), len(menus))
            for at, menu in zip(temperature[examples], valued.menu[examples], strict=True)
        ]
        entries.append((cell, temperature, valued.gap))
        entries.append((cell, temperatures + np.array(numbers)[which], np.full(len(cell), -1.0)))
    cell, feature, weight = map(np.concatenate, zip(*entries, strict=True))
    examples, which = distinct(cell * (temperatures + len(menus)) + feature)
    weight = np.bincount(which, weight).round(DIGITS)
    kept = examples[weight != 0]
    return cell[kept], feature[kept], weight[weight != 0]


def _in_order(rows: NDArray[Any]) -> tuple[Ints, Ints]:
    """`distinct_rows` with ascending examples, so that loops over them read memory in order."""
    examples, which = distinct_rows(rows)
    return np.sort(examples), np.argsort(np.argsort(examples))[which]
