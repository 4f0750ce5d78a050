"""What pages are made of: figures, tables, and numbers as people read them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from eigmix.arrays import Floats
from schemas.rows import Row

TABLE_ROWS = 600
FIGURE_ROWS = 600
MINUS = "\N{MINUS SIGN}"

type Key = tuple[str, ...]


class Figure(NamedTuple):
    svg: str
    caption: str


class Absent(NamedTuple):
    """Why there is no such figure or table."""

    reason: str

    @classmethod
    def too_many(cls, rows: int, name: str) -> "Absent":
        return cls(
            f"The figure would need {rows:,} rows, past the limit of {FIGURE_ROWS}. "
            f"{name}.csv has them all."
        )


class Cell(NamedTuple):
    """`marks` hang after a number, so that the numbers of a column stay in line."""

    text: str
    marks: str = ""
    strong: bool = False


NOTHING = Cell("\N{EM DASH}")


class Line(NamedTuple):
    """`keys` are blank where they repeat the line above. `opens` marks the first of a block."""

    keys: Key
    cells: Sequence[Cell]
    opens: bool


@dataclass(frozen=True)
class Table:
    """Each of `spans` stands over an equal share of `columns`. `total` counts unshown lines too."""

    keys: Key
    spans: Sequence[str]
    columns: Sequence[str]
    lines: list[Line]
    total: int

    def has(self, mark: str) -> bool:
        return any(mark in cell.marks for line in self.lines for cell in line.cells)


def table(
    keys: Key,
    columns: Sequence[str],
    rows: Iterable[tuple[Key, Sequence[Cell]]],
    total: int,
    spans: Sequence[str] = (),
) -> Table:
    """The first TABLE_ROWS of the rows. Those that differ only in their last key are a block."""
    lines: list[Line] = []
    above: Key = ()
    for key, cells in islice(rows, TABLE_ROWS):
        same = next((n for n in range(len(above)) if key[n] != above[n]), len(above))
        lines.append(Line(("",) * same + key[same:], cells, same < len(key) - 1))
        above = key
    return Table(keys, spans, columns, lines, total)


def side_by_side(
    keys: Key,
    columns: Sequence[str],
    lists: Mapping[str, Iterable[Row]],
    key: Callable[[Row], Key],
    cells: Callable[[Row], Sequence[Cell]],
    order: Callable[[Key], int] = lambda key: 0,
) -> Table:
    """Several lists, such as one a phase, each under its name, with a line for each key."""
    indexed = [{key(row): row for row in rows} for rows in lists.values()]
    every = sorted(dict.fromkeys(each for own in indexed for each in own), key=order)
    empty = [NOTHING] * len(columns)
    rows = (
        (each, [cell for own in indexed for cell in (cells(own[each]) if each in own else empty)])
        for each in every
    )
    return table(keys, list(columns) * len(lists), rows, len(every), list(lists))


def grid(
    rows: Iterable[Row], key: Callable[[Row], Key], keys: Sequence[Key], *names: str
) -> Floats:
    """The named values as (name, key), with NaN for a key that has no row."""
    found = {key(row): [row[name] for name in names] for row in rows}
    return np.array([found.get(each, [np.nan] * len(names)) for each in keys], dtype=float).T


def number(value: float | None, places: int = 2) -> str:
    if value is None or np.isnan(value):
        return NOTHING.text
    return f"{value:z,.{places}f}".replace("-", MINUS)


def probability(value: float) -> str:
    """Draws cannot show that something is certain or impossible."""
    return ">0.99" if value > 0.995 else "<0.01" if value < 0.005 else number(value)


def interval(mean: float, low: float | None, high: float | None) -> str:
    return f"{number(mean)} [{number(low)}, {number(high)}]"


def estimate(row: Row) -> Cell:
    """A mean and its HDI. A difference is starred if that excludes 0."""
    excludes = row.get("excludes_zero", False)
    marks = "*" * excludes + "†" * row.get("borderline", False)
    return Cell(interval(row["mean"], row["hdi_low"], row["hdi_high"]), marks, excludes)


def count(value: int | None) -> Cell:
    return Cell(number(value, 0))


def counted(value: int, noun: str, plural: str = "") -> str:
    return f"{value:,} {noun if value == 1 else plural or noun + 's'}"


def listed(names: Iterable[str], most: int = 8) -> str:
    """As in a sentence: `a, b and c`."""
    every = list(names)
    if len(every) > most:
        every[most:] = [f"{len(every) - most:,} more"]
    return " and ".join(filter(None, [", ".join(every[:-1]), *every[-1:]]))


def phase_name(phase: str) -> str:
    return "Log evidence" if phase == "evidence" else f"{phase.capitalize()} phase"
