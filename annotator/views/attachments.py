"""Responses that a browser saves as a file."""

from collections.abc import Iterable

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header


def saved_as(name: str) -> dict[str, str]:
    """The headers that name the file."""
    return {"Content-Disposition": content_disposition_header(True, name) or ""}


def attachment(parts: Iterable[bytes], media_type: str, name: str) -> StreamingHttpResponse:
    return StreamingHttpResponse(parts, media_type, headers=saved_as(name))
