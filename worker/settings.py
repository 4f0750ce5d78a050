"""The operator's settings. Each field is read from the variable `EIGMIX_<FIELD>`."""

import logging
import math
import os
import re
import stat
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

PREFIX = "EIGMIX_"


class SettingsError(Exception):
    """A setting that cannot be used."""


def _default_data_dir() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "eigmix"


@dataclass(frozen=True)
class Settings:
    host: str = "127.0.0.1"
    port: int = 8000
    data_dir: Path = field(default_factory=_default_data_dir)
    database_url: str | None = field(default=None, repr=False)
    broker_url: str | None = field(default=None, repr=False)
    token: str | None = field(default=None, repr=False)
    allowed_hosts: frozenset[str] = frozenset()
    allowed_origins: frozenset[str] = frozenset()
    max_body_mb: int = 256
    max_queued: int = 1000
    helpers: int = 2
    lease_seconds: float = 10
    deadline_seconds: float = 6 * 3600
    keep_days: float | None = None
    log_level: str = "INFO"
    # The fault tests swap these two for jobs that hang, crash or split on request.
    kinds_package: str = "worker.kinds"
    routes_package: str = "service.routes"


def _positive[T: (int, float)](number: type[T], most: float = math.inf) -> Callable[[str], T]:
    def parse(text: str) -> T:
        if not 0 < number(text) < most:
            raise ValueError
        return number(text)

    return parse


def _matching(pattern: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if not re.fullmatch(pattern, text, re.IGNORECASE | re.ASCII):
            raise ValueError
        return text

    return parse


def _url(schemes: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        _ = urlsplit(text).port  # Raises unless it is a number.
        return _matching(f"({schemes})://.*")(text)

    return parse


def _list_of(pattern: str) -> Callable[[str], frozenset[str]]:
    entry = _matching(pattern)
    return lambda text: frozenset(
        entry(word.rstrip("/")) for word in text.lower().replace(",", " ").split()
    )


_HOST = r"([\w.-]+|\[[\da-f:]+\])"
_PARSERS: dict[str, tuple[Callable[[str], Any], str]] = {
    "host": (str, "an address"),
    "port": (_positive(int, 65536), "a port from 1 to 65535"),
    "data_dir": (lambda text: Path(text).expanduser().resolve(), "a folder"),
    "database_url": (_url(r"postgres(ql)?(\+psycopg)?"), "a postgresql:// URL"),
    "broker_url": (_url(r"rediss?|redis\+socket"), "a redis:// URL"),
    "token": (_matching(r"[!-~]+"), "printable ASCII without spaces"),
    "allowed_hosts": (_list_of(_HOST), "host names without ports, such as eigmix.lab.example"),
    "allowed_origins": (
        _list_of(rf"https?://{_HOST}(:\d+)?"),
        "origins without paths, such as https://study.lab.example",
    ),
    "max_body_mb": (_positive(int), "a whole number above 0"),
    "max_queued": (_positive(int), "a whole number above 0"),
    "helpers": (_positive(int, 65), "a whole number from 1 to 64"),
    "lease_seconds": (_positive(float), "a number above 0"),
    "deadline_seconds": (_positive(float), "a number above 0"),
    "keep_days": (_positive(float), "a number above 0"),
    "log_level": (_matching("debug|info|warning|error"), "debug, info, warning or error"),
    "kinds_package": (str, "a package"),
    "routes_package": (str, "a package"),
}


@cache
def settings() -> Settings:
    values = {}
    for name, (parse, expected) in _PARSERS.items():
        variable = PREFIX + name.upper()
        if text := os.environ.get(variable, "").strip():
            try:
                values[name] = parse(text)
            except ValueError:
                # The value stays out of the message, since it may hold a password.
                raise SettingsError(f"{variable} must be {expected}.") from None
    return Settings(**values)


@cache
def data_folder() -> Path:
    """The data folder, made if need be, and closed to other users."""
    folder = settings().data_dir
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    status = folder.stat()
    if status.st_mode & 0o077:
        # Closing a folder that has other uses, such as /tmp, would break them.
        ours = all(entry.name.startswith("eigmix") for entry in folder.iterdir())
        if ours and status.st_uid == os.geteuid() and not status.st_mode & stat.S_ISVTX:
            folder.chmod(0o700)
        else:
            logging.getLogger(__name__).warning(
                "Other users can list %s. The files that eigmix keeps there are private.", folder
            )
    return folder
