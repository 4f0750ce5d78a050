"""Hypothesis spaces, by name."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from eigmix.spaces.base import Posterior, Space, Tally
from eigmix.spaces.ca import ca_space
from eigmix.spaces.listed import ListedSpace
from eigmix.spaces.perm import PermSpace
from eigmix.task import Task

__all__ = ["BUILT_IN", "RAND", "Posterior", "Space", "Tally", "space_of"]

# The one strategy that is no space: it has no beliefs, and chooses uniformly.
RAND = "RAND"

BUILT_IN: dict[str, Callable[[Task], Space]] = {"PERM": PermSpace, "CA": ca_space}


@lru_cache(maxsize=16)
def space_of(task: Task, name: str) -> Space:
    """One of `task.spaces`. A space too large to compute raises InputError."""
    if name in BUILT_IN:
        return BUILT_IN[name](task)
    own = next(space for space in task.own_spaces if space.name == name)
    return ListedSpace(name, task, np.array(own.scores).T, np.array(own.priors))
