"""PERM: every ordering of the items, and how it generalizes to novel ones."""

import math
from functools import cached_property
from itertools import permutations

import numpy as np

from eigmix import limits
from eigmix.arrays import Floats, Ints
from eigmix.spaces.base import Podiums, Posterior, Tally
from eigmix.spaces.listed import ListedSpace
from eigmix.task import UNKNOWN, Task

# Up to here a list of the orderings is quick, and spares the process numba.
LISTED_ITEMS = 6


class PermSpace:
    strict = True

    def __init__(self, task: Task) -> None:
        limits.check(
            "space PERM",
            task.size,
            limits.PERM_ITEMS,
            "items",
            "Leave PERM out of `spaces` or `strategies`, and use CA or a space of your own.",
        )
        self.task = task
        self.light = task.size <= LISTED_ITEMS
        self.podium_count = float(math.factorial(task.size))
        self.width = math.factorial(task.size) if self.light else 4 * task.size**2
        self._stand_ins: dict[tuple[int, int], Floats] = {}

    @cached_property
    def listed(self) -> ListedSpace:
        orderings = np.array(list(permutations(range(self.task.size))), dtype=np.int8)
        return ListedSpace("PERM", self.task, orderings.T)

    def seconds(self, pairs: int) -> float:
        if self.light:
            return self.listed.seconds(pairs)
        return 5e-6 + 5e-9 * self.task.size * 2.0**self.task.size

    def posterior(self, tally: Tally) -> Posterior:
        if self.light:
            return PermPosterior(self, self.listed.posterior(tally))
        from eigmix.spaces.lattice import LatticePosterior

        return PermPosterior(self, LatticePosterior(self, tally))

    def draw(self, rng: np.random.Generator, count: int) -> Floats:
        return rng.random((count, self.task.size))

    def stand_ins(self, a: int, b: int) -> Floats:
        """1 for each ordered pair of items that stands in for a against b, as (item * item)."""
        if (a, b) not in self._stand_ins:
            self._stand_ins[a, b] = stand_ins(self.task, a, b).ravel()
        return self._stand_ins[a, b]


def stand_ins(task: Task, a: int, b: int) -> Floats:
    """Pairs (x, y) with the known values of a and b, that agree wherever a and b do."""
    known = task.levels[: task.size]
    if max(a, b) < task.size:
        return np.outer(np.arange(task.size) == a, np.arange(task.size) == b).astype(float)
    like_a, like_b = (
        ((known == levels) | (levels == UNKNOWN)).all(axis=1) for levels in task.levels[[a, b]]
    )
    every = task.items + task.novel_items
    shared = known[:, np.equal(every[a].values, every[b].values)]
    agree = (shared[:, None] == shared[None, :]).all(axis=2)
    matches: Floats = np.outer(like_a, like_b) * agree * (1 - np.eye(task.size))
    return matches


class PermPosterior(Posterior):
    """A posterior over orderings, which answers for a novel pair with its stand-ins' average."""

    def __init__(self, space: PermSpace, orderings: Posterior) -> None:
        self.space = space
        self.orderings = orderings
        self.noise = orderings.noise
        self.entropy = orderings.entropy
        self.violations = orderings.violations

    def ranking(self, pairs: Ints) -> tuple[Floats, Floats]:
        size = self.space.task.size
        if pairs.max(initial=0) < size:
            return self.orderings.ranking(pairs)
        matches = np.array([self.space.stand_ins(a, b) for a, b in pairs.tolist()])
        used = np.flatnonzero(matches.any(axis=0))
        ahead, _ = self.orderings.ranking(np.column_stack(np.divmod(used, size)))
        counts = matches.sum(axis=1)
        average = np.where(counts, ahead @ matches[:, used].T / np.maximum(counts, 1), 0.5)
        return average, np.zeros_like(average)

    def podium(self, states: Ints, orders: Ints) -> Floats:
        return self.orderings.podium(states, orders)

    def podiums(self) -> Podiums:
        return self.orderings.podiums()
