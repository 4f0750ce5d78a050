"""The two failures that both the worker and the API speak of."""

from typing import Any

from eigmix.errors import InputError


class Unavailable(Exception):
    """The database or the broker is down, full or too slow. Its text holds no data."""


def describe(error: InputError) -> dict[str, Any]:
    """Faulty input as the members of a problem, whether found at once or by a job."""
    faults = [fault._asdict() for fault in error.faults]
    return {"detail": str(error), "errors": faults, "total_errors": error.total}
