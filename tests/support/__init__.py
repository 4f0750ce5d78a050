"""What many tests need."""

import os
import time

import pytest

FINAL = ("succeeded", "failed", "cancelled")


def need(present, reason):
    """Skip a test whose program is missing, except in CI, where nothing may be skipped."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def eventually(condition, seconds=60):
    """The first true value of `condition()`."""
    until = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < until, f"Still not true after {seconds} s."
        time.sleep(0.05)
    return value


def location(response_or_location):
    if isinstance(response_or_location, str):
        return response_or_location
    assert response_or_location.status_code == 202, response_or_location.text
    return response_or_location.headers["Location"]


def finished(api, response_or_location, seconds=600):
    """Poll a job until it is final, and return it."""
    path = location(response_or_location)

    def final():
        job = api.get(path, params={"wait": 1}).raise_for_status().json()
        return job if job["state"] in FINAL else None

    return eventually(final, seconds)
