"""Differences in a strategy's share between groups, levels of a factor, or phases."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from eigmix.arrays import Floats
from eigmix.mixture.draws import Draws
from eigmix.study import Roster, natural

KINDS = ("factor", "groups", "phases")


@dataclass(frozen=True)
class Side:
    """The plain mean of some of the roster's groups in a phase."""

    phase: str
    groups: tuple[int, ...]

    def of(self, draws: Draws) -> Floats:
        """Its shares, as (strategy, chain, draw)."""
        mean: Floats = draws.share[np.searchsorted(draws.groups, self.groups)].mean(axis=0)
        return mean


@dataclass(frozen=True)
class Comparison:
    """`later` less `earlier`.

    `confounded`: the two levels have no combination of the other factors in common.
    """

    kind: str
    name: str
    later: Side
    earlier: Side
    factor: str | None = None
    confounded: bool = False

    def of(self, draws: Mapping[str, Draws]) -> Floats:
        """The differences, as (strategy, chain, draw)."""
        sides = self.later, self.earlier
        count = min(draws[side.phase].diverging.shape[1] for side in sides)
        later, earlier = (side.of(draws[side.phase].thinned(count)) for side in sides)
        return later - earlier


def main_effects(
    roster: Roster, phase: str, groups: Sequence[int], factor: str
) -> Iterator[Comparison]:
    """Each level less each earlier one, over the combinations of other factors that both have."""
    place = roster.factors.index(factor)
    cells: dict[str, dict[tuple[str, ...], int]] = {}
    for group in groups:
        values = roster.groups[group]
        cells.setdefault(values[place], {})[values[:place] + values[place + 1 :]] = group
    for earlier, later in combinations(sorted(cells, key=natural), 2):
        shared = cells[earlier].keys() & cells[later].keys()
        sides = (
            Side(
                phase,
                tuple(
                    k for others, k in cells[level].items() if others in (shared or cells[level])
                ),
            )
            for level in (later, earlier)
        )
        # Age bands such as 5-6 would otherwise read as 7-8 - 5-6.
        name = " - ".join(f"({level})" if "-" in level else level for level in (later, earlier))
        yield Comparison("factor", name, next(sides), next(sides), factor, not shared)


def between_groups(roster: Roster, phase: str, groups: Sequence[int]) -> Iterator[Comparison]:
    for earlier, later in combinations(groups, 2):
        name = f"({roster.name(later)}) - ({roster.name(earlier)})"
        yield Comparison("groups", name, Side(phase, (later,)), Side(phase, (earlier,)))


def between_phases(groups: Mapping[str, Sequence[int]]) -> Iterator[Comparison]:
    """Each group that took part in both phases."""
    for earlier, later in combinations(groups, 2):
        for group in groups[earlier]:
            if group in groups[later]:
                yield Comparison(
                    "phases", f"{later} - {earlier}", Side(later, (group,)), Side(earlier, (group,))
                )


def comparisons(
    roster: Roster,
    groups: Mapping[str, Sequence[int]],
    kinds: Sequence[str],
    factors: Sequence[str],
) -> Iterator[Comparison]:
    """`groups` gives, for each phase, the groups to compare."""
    for phase, some in groups.items():
        for factor in factors if "factor" in kinds else ():
            yield from main_effects(roster, phase, some, factor)
        if "groups" in kinds:
            yield from between_groups(roster, phase, some)
    if "phases" in kinds:
        yield from between_phases(groups)
