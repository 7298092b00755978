"""Taking photos and their keywords out."""

from collections.abc import Iterator
from typing import Any

from django.http import FileResponse, StreamingHttpResponse
from rest_framework import serializers as s

from annotator.api.jobs import Job
from annotator.api.operations import Account, Call, Shape, operation
from annotator.api.shapes import Selection, id_field, path_field, query_field, selected
from annotator.models import Role
from annotator.queries import access
from annotator.queries.bulk import chunks
from annotator.services.export import exporting
from annotator.services.photos import downloads
from annotator.views.originals import original_response
from annotator.views.params import photo_at
from annotator.views.videos import converted_response


class WhichFile(Shape):
    file = id_field(required=False, help_text="One of the photo's `files`, such as its RAW.")


class Matching(Shape):
    q = query_field(default="")


class SidecarExport(Shape):
    query = query_field(default="")
    to = path_field(allow_blank=True, default="")
    embed = s.BooleanField(default=False, help_text="Write copies with the keywords inside.")
    predictions = s.BooleanField(default=False)


def _attachment(parts: Iterator[bytes], media_type: str, name: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingHttpResponse(parts, content_type=media_type, headers=headers)


@operation(Role.VIEWER, WhichFile, "*/*")
def get_original(call: Call, photo_id: int) -> FileResponse:
    """A photo's original, byte for byte.

    With a `Range` header, that part of it.
    """
    return original_response(photo_at(call.library, photo_id), call.given.get("file"))


@operation(Role.VIEWER, gives="video/mp4")
def get_video(call: Call, photo_id: int) -> StreamingHttpResponse:
    """A video, or the motion of a Live Photo, as H.264 without metadata."""
    return converted_response(photo_at(call.library, photo_id))


@operation(Role.VIEWER, Selection, "application/zip")
def zip_photos(call: Call) -> StreamingHttpResponse:
    """Originals as one zip."""
    own = access.photos_of(call.library).values_list("id", flat=True)
    ids = [pk for some in chunks(sorted(set(selected(call)))) for pk in own.filter(pk__in=some)]
    return _attachment(downloads.zipped(ids), "application/zip", "photos.zip")


@operation(Role.VIEWER, Matching, "application/jsonl")
def export_json(call: Call) -> StreamingHttpResponse:
    """The matches' data, one object a line, as `tagkin export --json` gives it."""
    lines = exporting.json_lines(exporting.matching(call.library, call.given["q"]))
    return _attachment(lines, "application/jsonl", "photos.jsonl")


@operation(Role.VIEWER, Matching, "text/csv")
def export_csv(call: Call) -> StreamingHttpResponse:
    """The matches' data as a spreadsheet."""
    lines = exporting.csv_lines(exporting.matching(call.library, call.given["q"]))
    return _attachment(lines, "text/csv; charset=utf-8", "photos.csv")


@operation(Account.SERVER_ADMINISTRATOR, SidecarExport, Job, 202)
def export_xmp(call: Call) -> Any:
    """Start writing XMP sidecars: beside the originals, or under the folder `to`."""
    return exporting.request(call.library, call.user, **call.given)
