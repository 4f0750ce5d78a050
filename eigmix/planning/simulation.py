"""Simulated studies. Participants choose by the very values that a fit gives their options."""

from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from eigmix.arrays import Ints, blocks
from eigmix.mixture.choices import Kind, Podium, Prediction, Search
from eigmix.mixture.valuation import option_values
from eigmix.planning.design import Design
from eigmix.spaces import RAND, space_of
from eigmix.study import (
    GENERALIZATION,
    LEARNING,
    NONE,
    PODIUM,
    Round,
    Study,
    Trials,
    assemble,
    numbered,
    trial_numbers,
)


@dataclass(frozen=True)
class Simulated:
    """`strategy` gives, by phase, each member's true place in `Design.strategies`."""

    study: Study
    strategy: dict[str, Ints]


def simulate(design: Design, seed: int | list[int]) -> Simulated:
    return _Simulator(design, np.random.default_rng(seed)).run()


class _Simulator:
    """Lays out every trial with a placeholder, then fills them in, in order of time."""

    def __init__(self, design: Design, rng: np.random.Generator) -> None:
        self.design, self.rng = design, rng
        sizes = [group.participants for group in design.groups]
        self.group = np.repeat(np.arange(len(sizes)), sizes)
        learning = np.concatenate([self._strategies(k, "learning") for k in range(len(sizes))])
        test = learning.copy()
        for k, group in enumerate(design.groups):
            if group.test_shares:
                test[self.group == k] = self._strategies(k, "test")
        self.strategy = {"learning": learning, "test": test}
        self.study = self._blank()

    def _strategies(self, k: int, phase: str) -> Ints:
        group, strategies = self.design.groups[k], self.design.strategies
        return self.rng.choice(
            len(strategies), group.participants, p=group.shares_in(phase, strategies)
        )

    def _blank(self) -> Study:
        design = self.design
        labels = [None] if design.rounds == 1 else [str(n + 1) for n in range(design.rounds)]
        digits = len(str(len(self.group)))
        rounds = [
            Round(f"sim{number:0{digits}}", design.groups[k].values, label)
            for number, k in enumerate(self.group.tolist(), 1)
            for label in labels
        ]
        counts = np.tile([0, len(design.predictions), int(design.podium)], (len(rounds), 1))
        counts[:, LEARNING] = self.rng.integers(*design.races, len(rounds), endpoint=True)
        of_round, phase = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), 3)
        raced, number = phase == LEARNING, trial_numbers(of_round, phase)
        a, b, winner, response = (np.where(raced, value, NONE) for value in (0, 1, 0, NONE))
        shown = phase == GENERALIZATION
        a[shown], b[shown] = np.array(design.predictions).reshape(-1, 2)[number[shown] - 1].T
        response[phase == PODIUM] = 0
        yoked = np.array([group.yoked for group in design.groups])[
            self.group[of_round // design.rounds]
        ]
        trials = Trials(
            of_round,
            phase,
            a,
            b,
            winner,
            response,
            raced & ~yoked,
            np.full(len(a), NONE),
            numbered(number),
        )
        return assemble(design.task, design.factors, rounds, trials, [range(design.task.size)])

    def run(self) -> Simulated:
        design, task, trials = self.design, self.design.task, self.study.trials
        scores = space_of(task, design.truth).draw(self.rng, len(self.study.round_member))
        # A true ordering has no ties, or its races could form a cycle.
        rank = np.lexsort((self.rng.random(scores.shape), scores)).argsort(axis=1)
        raced, number = trials.phase == LEARNING, self.study.number
        for turn in range(1, design.races[1] + 1):
            now = np.flatnonzero(raced & (number == turn))
            pair = self.rng.integers(len(task.pairs), size=len(now))
            pair[trials.selected[now]] = self._choose(Search(), now[trials.selected[now]])
            trials.item_a[now], trials.item_b[now] = a, b = task.pairs[pair].T
            ahead = rank[trials.round[now], a] > rank[trials.round[now], b]
            trials.winner[now] = np.where(ahead != (self.rng.random(len(now)) < task.noise), a, b)
            # A study caches what it derives from its trials.
            self.study = replace(self.study)

        asked = np.flatnonzero((trials.phase == GENERALIZATION) | (raced & design.predicted))
        shown = np.sort([trials.item_a[asked], trials.item_b[asked]], axis=0)
        trials.response[asked] = shown[self._choose(Prediction(), asked), np.arange(len(asked))]
        if design.podium:
            asked = np.flatnonzero(trials.phase == PODIUM)
            taken, trials.response[asked] = np.unique(
                self._choose(Podium(), asked), return_inverse=True
            )
            self.study = replace(
                self.study, podiums=np.array(list(permutations(range(task.size))))[taken]
            )
        return Simulated(self.study, self.strategy)

    def _choose(self, kind: Kind, trials: Ints) -> Ints:
        """The option taken on each trial. Adding Gumbel noise and taking the best is a softmax."""
        member, width = self.study.member[trials], kind.width(self.study)
        by_group = np.array([group.temperatures[kind.name] for group in self.design.groups])
        taken = self.rng.integers(width, size=len(trials))
        for number, name in enumerate(self.design.strategies):
            users = np.flatnonzero(self.strategy[kind.phase][member] == number)
            for block in blocks(len(users) if name != RAND else 0, width):
                values, _ = option_values(self.study, kind, trials[users[block]], name)
                values *= by_group[self.group[member[users[block]]], None]
                taken[users[block]] = (values + self.rng.gumbel(size=values.shape)).argmax(axis=1)
        return taken
