"""What crosses HTTP, in forms that can be handed to another process."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Upload(NamedTuple):
    """One file of a multipart request."""

    field: str
    filename: str
    content: bytes


@dataclass(frozen=True)
class Body:
    """A request's body: JSON text, or else the files and fields of a multipart form."""

    json: bytes | None = None
    files: tuple[Upload, ...] = ()
    fields: tuple[tuple[str, str], ...] = ()

    @property
    def size(self) -> int:
        fields = sum(len(value) for _, value in self.fields)
        return len(self.json or b"") + sum(len(file.content) for file in self.files) + fields


@dataclass(frozen=True)
class Document:
    """A response's body. The chunks may be a generator, so that it is never whole in memory."""

    chunks: Iterable[bytes]
    media_type: str = "application/json"
    filename: str | None = None


@dataclass(frozen=True)
class Submission:
    """A validated job: named inputs to store, and small facts to show whenever it is polled."""

    inputs: Mapping[str, bytes]
    about: Mapping[str, Any] = field(default_factory=dict)
