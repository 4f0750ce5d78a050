"""Log evidences from a lab's own models, which stand in for a study."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eigmix import limits
from eigmix.arrays import Floats
from eigmix.errors import InputError
from eigmix.study import Roster, Round, enrol


@dataclass(frozen=True)
class Evidence:
    """`log_evidence` is (member, model), in nats, and finite."""

    roster: Roster
    models: tuple[str, ...]
    log_evidence: Floats


def assemble_evidence(
    factors: Sequence[str], entries: Sequence[Round], models: Sequence[str], values: Floats
) -> Evidence:
    """`entries` are distinct members, one for each row of `values`."""
    roster, member = enrol(factors, entries)
    if len(models) < 2:
        raise InputError.at(
            "evidence", "A comparison needs the log evidences of two models or more."
        )
    limits.check("evidence", len(models), limits.STRATEGIES, "models")
    return Evidence(roster, tuple(models), values[np.argsort(member)])
