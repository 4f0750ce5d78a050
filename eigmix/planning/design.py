"""A design: who takes part, how they choose, and which trials they have."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from eigmix import limits
from eigmix.arrays import Floats
from eigmix.mixture.choices import orderings
from eigmix.spaces import RAND, space_of
from eigmix.task import Task


@dataclass(frozen=True)
class GroupDesign:
    """Shares are by strategy and sum to 1. Temperatures are by kind of choice.

    With `test_shares`, the test phase's strategy is drawn anew. A `yoked` group sees random races.
    """

    values: tuple[str, ...]
    participants: int
    shares: Mapping[str, float]
    test_shares: Mapping[str, float] | None
    temperatures: Mapping[str, float]
    yoked: bool = False

    def shares_in(self, phase: str, strategies: tuple[str, ...]) -> Floats:
        shares = self.test_shares if phase == "test" and self.test_shares else self.shares
        return np.array([shares.get(name, 0.0) for name in strategies])


@dataclass(frozen=True)
class Design:
    """Each round has from `races[0]` to `races[1]` races, under an ordering from the space `truth`.

    `predicted`: the winner of each race is predicted before its outcome.
    """

    task: Task
    factors: tuple[str, ...]
    groups: tuple[GroupDesign, ...]
    truth: str
    races: tuple[int, int]
    rounds: int = 1
    predicted: bool = False
    predictions: tuple[tuple[int, int], ...] = ()
    podium: bool = False

    @property
    def strategies(self) -> tuple[str, ...]:
        return (RAND, *self.task.spaces)

    @property
    def participants(self) -> int:
        return sum(group.participants for group in self.groups)

    @property
    def phases(self) -> tuple[str, ...]:
        """Those in which choices are made."""
        searched = (
            self.races[1] > 0 and self.task.size > 2 and not all(g.yoked for g in self.groups)
        )
        tested = self.podium or bool(self.predictions) or (self.predicted and self.races[1] > 0)
        return ("learning",) * searched + ("test",) * tested

    def with_size(self, participants: int) -> "Design":
        """With this many in every group."""
        return replace(
            self, groups=tuple(replace(g, participants=participants) for g in self.groups)
        )

    def seconds(self) -> float:
        """Roughly how long simulating it takes. A design past a limit is refused."""
        task, rounds, races = self.task, self.participants * self.rounds, self.races[1]
        limits.check("groups", self.participants, limits.PARTICIPANTS, "participants")
        limits.check(
            "groups", rounds * (races + len(self.predictions) + 1), limits.TRIALS, "trials"
        )
        space_of(task, self.truth)
        used = {
            name
            for g in self.groups
            for name, p in [*g.shares.items(), *(g.test_shares or {}).items()]
            if p
        }
        each = max(
            (space_of(task, name).seconds(len(task.pairs)) for name in used - {RAND}), default=0.0
        )
        # Short histories of a small task repeat, and each is worked out once.
        states = min(rounds, 50_000) if task.size <= 4 and races <= 12 else rounds
        step = (
            1e-3
            + states * each
            + rounds * (5e-8 * len(task.pairs) + 2e-8 * (races + len(self.predictions)))
        )
        podium = rounds * 6e-8 * orderings(task.size) if self.podium else 0.0
        return step * (races * (1 + self.predicted) + 2) + podium
