"""The kinds of choice, and the value that a space gives each option.

A strategy other than RAND chooses by softmax(temperature * value).
"""

import math
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from eigmix import limits
from eigmix.arrays import Bools, Floats, Ints, distinct
from eigmix.histories import p_wins
from eigmix.spaces import Posterior
from eigmix.study import NONE, PODIUM, Study


class Menus(NamedTuple):
    """`values` is (menu, option), with -inf for an option that is not on offer.

    `menu` and `chosen` give each choice's menu and the option taken.
    """

    values: Floats
    menu: Ints
    chosen: Ints


class Kind(ABC):
    name: str
    phase: str

    @abstractmethod
    def trials(self, study: Study) -> Ints:
        """The trials on which such a choice was made."""

    def options(self, study: Study, trials: Ints) -> Floats:
        """How many options each of these trials had."""
        return np.full(len(trials), float(self.width(study)))

    @abstractmethod
    def menus(self, study: Study, trials: Ints, states: Ints, posterior: Posterior) -> Menus:
        """The options' values, where each trial is in the given state of the posterior."""

    def pairs(self, study: Study) -> int:
        """How many pairs a posterior is asked about, beyond those that raced."""
        return 0

    @abstractmethod
    def width(self, study: Study) -> int:
        """How many options a menu has room for."""

    def habits(self, study: Study, trials: Ints) -> dict[str, Bools]:
        """Options that people may favour for reasons that no strategy has, as (choice, option)."""
        return {}


class Search(Kind):
    """Which pair to race. Its value is its EIG."""

    name, phase = "search", "learning"

    def trials(self, study: Study) -> Ints:
        selected = np.flatnonzero(study.trials.selected)
        return selected[self.options(study, selected) > 1]

    def options(self, study: Study, trials: Ints) -> Floats:
        return study.offer_sizes[trials].astype(float)

    def pairs(self, study: Study) -> int:
        return len(study.task.pairs)

    def width(self, study: Study) -> int:
        return len(study.task.pairs)

    def menus(self, study: Study, trials: Ints, states: Ints, posterior: Posterior) -> Menus:
        columns, task = study.trials, study.task
        _, eig = posterior.outcomes(task.pairs)
        offered = columns.offered[trials]
        examples, menu = distinct(states * (len(study.offers) + 1) + offered)
        values = eig[states[examples]]
        limited = np.flatnonzero(offered[examples] != NONE)
        on_offer = np.zeros((len(limited), len(task.pairs) + 1), dtype=bool)
        np.put_along_axis(on_offer, study.offers[offered[examples[limited]]], True, axis=1)
        values[limited] = np.where(on_offer[:, :-1], values[limited], -np.inf)
        raced = task.pair_numbers[columns.item_a[trials], columns.item_b[trials]]
        return Menus(values, menu, raced)

    def habits(self, study: Study, trials: Ints) -> dict[str, Bools]:
        starts, stops = (ends[trials] for ends in study.history)
        pairs = study.task.pair_numbers[*study.races.T]
        last, earlier = np.zeros((2, len(trials), self.width(study)), dtype=bool)
        later = np.flatnonzero(stops > starts)
        last[later, pairs[stops[later] - 1]] = True
        for choice in later:
            earlier[choice, pairs[starts[choice] : stops[choice]]] = True
        return {"the same race as just before": last, "a race already seen": earlier}


class Prediction(Kind):
    """Which of two items will win. Its value is its probability of winning."""

    name, phase = "prediction", "test"

    def trials(self, study: Study) -> Ints:
        return np.flatnonzero((study.trials.response != NONE) & (study.trials.phase != PODIUM))

    def width(self, study: Study) -> int:
        return 2

    def menus(self, study: Study, trials: Ints, states: Ints, posterior: Posterior) -> Menus:
        columns = study.trials
        a, b = columns.item_a[trials], columns.item_b[trials]
        p = p_wins(np.minimum(a, b), np.maximum(a, b), states, posterior)
        examples, menu = distinct(p)
        chosen = (columns.response[trials] > np.minimum(a, b)).astype(np.int64)
        return Menus(np.column_stack([p[examples], 1 - p[examples]]), menu, chosen)


class Podium(Kind):
    """Which ordering is the true one. Its value is its posterior probability."""

    name, phase = "podium", "test"

    def trials(self, study: Study) -> Ints:
        return np.flatnonzero((study.trials.response != NONE) & (study.trials.phase == PODIUM))

    def width(self, study: Study) -> int:
        return orderings(study.task.size)

    def menus(self, study: Study, trials: Ints, states: Ints, posterior: Posterior) -> Menus:
        given = study.trials.response[trials]
        orders, p = posterior.podiums()
        values = np.zeros((len(p), self.width(study)))
        values[:, _places(orders)] = p
        return Menus(values, states, _places(study.podiums[given]))


def _places(orders: Ints) -> Ints:
    """Where each ordering comes among all `permutations`."""
    size = orders.shape[1]
    places = np.zeros(len(orders), dtype=np.int64)
    for first in range(size):
        places = places * (size - first) + (orders[:, first:] < orders[:, first, None]).sum(axis=1)
    return places


def orderings(items: int) -> int:
    limits.check(
        "podium",
        items,
        limits.PODIUM_ITEMS,
        "items in a podium choice, whose options are all orderings,",
        "Leave the podiums out, or fit only the learning phase. An analysis still takes them.",
    )
    return math.factorial(items)


KINDS: tuple[Kind, ...] = (Search(), Prediction(), Podium())
PHASES = tuple(dict.fromkeys(kind.phase for kind in KINDS))


def kinds_made(study: Study, phase: str) -> list[Kind]:
    return [kind for kind in KINDS if kind.phase == phase and len(kind.trials(study))]
