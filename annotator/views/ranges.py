"""Sends a file, or the part of it that a player or a resumed download asks for (RFC 9110, 14)."""

import re
from collections.abc import Callable, Iterator
from typing import IO, Any

from django.http import FileResponse, HttpRequest
from django.http.response import HttpResponseBase

from annotator.views.errors import failure

ONE_RANGE = re.compile(r"bytes=([0-9]{0,18})-([0-9]{0,18})", re.IGNORECASE)


class Download(FileResponse):
    """`version` differs whenever the content does, so that parts of two files are never joined."""

    # Large enough for a fast link, and small enough for hundreds of slow ones.
    block_size = 256 << 10

    def __init__(self, file: IO[bytes], version: str, **options: Any) -> None:
        headers = {"Accept-Ranges": "bytes", "ETag": f'"{version}"'}
        super().__init__(file, headers=headers, **options)
        self.file = file


def wanted_bytes(header: str, size: int) -> range | None:
    """Empty if they lie past the end. None for the whole file, as for several ranges."""
    match = ONE_RANGE.fullmatch(header.strip())
    if match is None or not any(match.groups()):
        return None
    first, last = match.groups()
    if not first:
        return range(max(size - int(last), 0), size)
    if last and int(last) < int(first):
        return None
    return range(int(first), min(int(last or size) + 1, size))


def byte_ranges(get_response: Callable[[HttpRequest], Any]) -> Callable[[HttpRequest], Any]:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response: HttpResponseBase = get_response(request)
        if isinstance(response, Download) and "Range" in request.headers:
            is_same_file = request.headers.get("If-Range", response["ETag"]) == response["ETag"]
            return _part_of(response, request) if is_same_file else response
        return response

    return middleware


def _part_of(response: Download, request: HttpRequest) -> HttpResponseBase:
    size = int(response["Content-Length"])
    wanted = wanted_bytes(request.headers["Range"], size)
    if wanted is None:
        return response
    if not wanted:
        response.file.close()
        refusal = failure(request, 416, f"The file has {size:,} bytes.")
        refusal["Content-Range"] = f"bytes */{size}"
        return refusal
    if len(wanted) < size:
        response.streaming_content = _pieces(response.file, wanted)
    response.status_code = 206
    response["Content-Range"] = f"bytes {wanted.start}-{wanted[-1]}/{size}"
    response["Content-Length"] = len(wanted)
    return response


def _pieces(file: IO[bytes], wanted: range) -> Iterator[bytes]:
    file.seek(wanted.start)
    for start in wanted[:: Download.block_size]:
        yield file.read(min(Download.block_size, wanted.stop - start))
