"""Draws from one phase's posterior, with what their axes mean."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from eigmix.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Draws:
    """The arrays of draws end in the axes (chain, draw).

    `share` starts with (group, strategy), where `groups` gives the roster's group for each.
    `temperature` has a row for each of `temperatures`, (group, kind). `alpha` and `mu` have a row
    for each of `kinds`.
    """

    strategies: tuple[str, ...]
    kinds: tuple[str, ...]
    groups: Ints
    temperatures: Ints
    share: Floats
    temperature: Floats
    alpha: Floats
    mu: Floats
    diverging: Bools
    converged: bool = False

    def thinned(self, draws: int) -> "Draws":
        """At most this many evenly spaced draws of each chain."""
        have = self.diverging.shape[1]
        if draws >= have:
            return self
        kept = np.arange(draws) * have // draws
        names = ("share", "temperature", "alpha", "mu", "diverging")
        return replace(self, **{name: getattr(self, name)[..., kept] for name in names})

    def by_draw(self, most: int) -> tuple[Floats, Floats]:
        """About `most` draws of the shares and temperatures, with one leading axis for them."""
        some = self.thinned(max(1, most // len(self.diverging)))
        count = some.diverging.size
        share = np.moveaxis(some.share.reshape(*some.share.shape[:2], count), -1, 0)
        temperature = some.temperature.reshape(-1, count).T
        return np.ascontiguousarray(share), np.ascontiguousarray(temperature)


def strategy_pairs(strategies: tuple[str, ...]) -> list[tuple[str, int, int]]:
    """Table S1's contrasts: each one's name, and its later strategy and its earlier one."""
    pairs = sorted((later, earlier) for earlier, later in combinations(range(len(strategies)), 2))
    return [(f"{strategies[a]} - {strategies[b]}", a, b) for a, b in pairs]
