"""Warnings that travel with a result."""

from collections.abc import Sequence
from typing import NamedTuple


class Notice(NamedTuple):
    """`code` is for programs and stays as it is; `message` is for people."""

    code: str
    message: str


def some(names: Sequence[str], most: int = 8) -> str:
    """The first few names, and how many more there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
