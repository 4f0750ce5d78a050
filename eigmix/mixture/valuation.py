"""A study's choices of one kind, as one strategy values them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from eigmix.arrays import Floats, Ints, distinct_rows, row_keys
from eigmix.histories import Histories
from eigmix.mixture.choices import Kind
from eigmix.spaces import space_of
from eigmix.study import Study

# Values that differ by rounding alone make one menu.
DIGITS = 11


@dataclass(frozen=True)
class Valuation:
    """A softmax sees only each option's *gap*: its value less the best one's.

    `menus` holds each distinct menu as (2, level): its gaps and how many options have each.
    The other arrays have an entry for each choice. `shape` is a key of which option has which gap,
    and is 0 where all options are alike, as they are for RAND.
    """

    menus: list[Floats]
    menu: Ints
    gap: Floats
    shape: Ints


def value_choices(
    study: Study, kind: Kind, name: str, tick: Callable[[], None] = lambda: None
) -> Valuation:
    """The choices of `kind.trials(study)` under a space. `tick` is called now and then."""
    trials = kind.trials(study)
    known: dict[bytes, int] = {}
    menu, shape = np.empty((2, len(trials)), dtype=np.int64)
    gap = np.empty(len(trials))
    space = space_of(study.task, name)
    for rows, states, posterior in Histories.before(study, trials).batches(
        space, kind.width(study)
    ):
        values, which, chosen = kind.menus(study, trials[rows], states, posterior)
        # Adding 0 turns -0.0, whose bits differ, into 0.0.
        gaps = (values - values.max(axis=1, keepdims=True)).round(DIGITS) + 0.0
        gap[rows] = gaps[which, chosen]
        ranked = np.sort(gaps, axis=1)
        examples, same = distinct_rows(ranked)
        numbers = [known.setdefault(_levels(row).tobytes(), len(known)) for row in ranked[examples]]
        menu[rows] = np.array(numbers)[same][which]
        keys = row_keys(np.nan_to_num(gaps, neginf=0.0)) - row_keys(np.zeros_like(gaps[:1]))
        shape[rows] = keys.view(np.int64)[which]
        tick()
    return Valuation([np.frombuffer(each).reshape(2, -1) for each in known], menu, gap, shape)


def option_values(study: Study, kind: Kind, trials: Ints, name: str) -> tuple[Floats, Ints]:
    """The values of these choices' options in a space, (choice, option), and those taken."""
    values, taken = (
        np.empty((len(trials), kind.width(study))),
        np.empty(len(trials), dtype=np.int64),
    )
    space = space_of(study.task, name)
    for rows, states, posterior in Histories.before(study, trials).batches(
        space, kind.width(study)
    ):
        menus = kind.menus(study, trials[rows], states, posterior)
        values[rows], taken[rows] = menus.values[menus.menu], menus.chosen
    return values, taken


def _levels(gaps: Floats) -> Floats:
    return np.array(np.unique(gaps[np.isfinite(gaps)], return_counts=True))
