"""A request's body, checked for type and size but not yet decoded."""

from io import BytesIO

from flask import request
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge, UnsupportedMediaType
from werkzeug.formparser import FormDataParser

from eigmix.errors import UnreadableError
from schemas.wire import Body, Upload
from worker.settings import settings

JSON = "application/json"
FORM = "multipart/form-data"
MAX_PLAIN_MB = 16
"""For requests that hold no study. Some are open to browsers, which have no token."""
MAX_PARTS = 10_000


def read_body(tables: bool = False) -> Body:
    """The body as JSON text or, where `tables` allows, as a multipart form."""
    # The exact header is by far the commonest, and parsing it is a tenth of a small request.
    media_type = JSON if request.environ.get("CONTENT_TYPE") == JSON else request.mimetype
    accepted = (JSON, FORM) if tables else (JSON,)
    if media_type not in accepted:
        raise UnsupportedMediaType(
            f"Content-Type is {media_type or 'missing'}. Send {' or '.join(accepted)}."
        )
    if request.environ.get("HTTP_CONTENT_ENCODING", "identity") != "identity":
        raise UnsupportedMediaType("Content-Encoding is not supported. Send the body uncompressed.")
    megabytes = settings().max_body_mb if tables else min(settings().max_body_mb, MAX_PLAIN_MB)
    content = _read(megabytes)
    return Body(json=content) if media_type == JSON else _form(content)


def _read(megabytes: int) -> bytes:
    limit = megabytes << 20
    length = request.content_length
    if length is None or length <= limit:
        wanted = limit + 1 if length is None else length
        try:
            content: bytes = request.environ["wsgi.input"].read(wanted)
        except (OSError, RuntimeError):
            content, length = b"", 1
        if length is not None and len(content) < length:
            raise BadRequest("The body ended early. Send it again.")
        if len(content) <= limit:
            return content
    setting = "EIGMIX_MAX_BODY_MB" if megabytes == settings().max_body_mb else "for this path"
    raise RequestEntityTooLarge(f"The body is over the limit of {megabytes} MB ({setting}).")


def _form(content: bytes) -> Body:
    # Files stay in memory: thousands of temporary ones would exhaust the file descriptors.
    parser = FormDataParser(lambda *_, **__: BytesIO(), silent=False, max_form_parts=MAX_PARTS)
    try:
        _, fields, files = parser.parse(
            BytesIO(content), FORM, len(content), request.mimetype_params
        )
    except RequestEntityTooLarge:
        raise RequestEntityTooLarge(
            f"The form is over the limit of {MAX_PARTS:,} files and fields. Join the tables."
        ) from None
    except ValueError:
        raise UnreadableError.at(
            "body", "This is not multipart form data with the boundary that Content-Type names."
        ) from None
    return Body(
        files=tuple(
            Upload(field, file.filename or "", file.read())
            for field, file in files.items(multi=True)
        ),
        fields=tuple(fields.items(multi=True)),
    )
