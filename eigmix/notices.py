"""Warnings that travel with a result, and the turns of phrase that messages share."""

from collections.abc import Iterable
from typing import NamedTuple


class Notice(NamedTuple):
    """`code` is for programs and stays as it is; `message` is for people."""

    code: str
    message: str


def counted(value: int, noun: str, plural: str = "") -> str:
    return f"{value:,} {noun if value == 1 else plural or noun + 's'}"


def listed(names: Iterable[str], most: int = 8) -> str:
    """As in a sentence: `a, b and c`, or `a, b and 7 more`."""
    every = list(names)
    if len(every) > most:
        every[most:] = [f"{len(every) - most:,} more"]
    return " and ".join(filter(None, [", ".join(every[:-1]), *every[-1:]]))
