"""Taking photos and their keywords out."""

from dataclasses import fields
from typing import Any

from django.http import FileResponse, StreamingHttpResponse
from rest_framework import serializers as s

from annotator.api.jobs import Job
from annotator.api.operations import Account, Call, Shape, operation
from annotator.api.shapes import Selection, id_field, ids_field, path_field, query_field, selected
from annotator.models import Role
from annotator.queries import access
from annotator.queries.bulk import chunks
from annotator.services.export import delivering, exporting
from annotator.services.export.agencies import AGENCIES
from annotator.services.export.choosing import these
from annotator.services.export.delivery import LONG_EDGES, Delivery, Recipe
from annotator.services.photos import downloads
from annotator.views.attachments import attachment
from annotator.views.originals import original_response
from annotator.views.params import photo_at
from annotator.views.videos import converted_response


class WhichFile(Shape):
    file = id_field(required=False, help_text="One of the photo's `files`, such as its RAW.")


class Matching(Shape):
    q = query_field(default="")


class SidecarExport(Shape):
    query = query_field(default="")
    ids = ids_field(required=False, help_text="In place of `query`.")
    to = path_field(allow_blank=True, default="")
    embed = s.BooleanField(default=False, help_text="Write copies with the keywords inside.")
    predictions = s.BooleanField(default=False)


class Copies(Selection):
    """Photos by `ids` or by `query`, and how their copies are made."""

    long_edge = s.IntegerField(
        min_value=LONG_EDGES[0], max_value=LONG_EDGES[-1], required=False, help_text="In pixels."
    )
    location = s.BooleanField(
        required=False, help_text="False leaves out every place and position."
    )
    predictions = s.BooleanField(required=False, help_text="Suggested keywords too.")
    agency = s.ChoiceField(list(AGENCIES), required=False, help_text="Whose CSV to write.")
    category = s.CharField(max_length=100, required=False, help_text="For every row of the CSV.")


class CopiesInFolder(Copies):
    to = path_field()


def _recipe(call: Call) -> Recipe:
    names = (field.name for field in fields(Recipe))
    return Recipe(**{name: call.given[name] for name in names if name in call.given})


def _own(call: Call, photo_ids: list[int]) -> list[int]:
    own = access.photos_of(call.library).values_list("id", flat=True)
    return sorted(pk for some in chunks(set(photo_ids)) for pk in own.filter(pk__in=some))


def _own_selected(call: Call) -> list[int]:
    return _own(call, selected(call))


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
    return attachment(downloads.zipped(_own_selected(call)), "application/zip", "photos.zip")


@operation(Role.VIEWER, Matching, "application/jsonl")
def export_json(call: Call) -> StreamingHttpResponse:
    """The matches' data, one object a line, as `tagkin export --json` gives it."""
    lines = exporting.json_lines(exporting.matching(call.library, call.given["q"]))
    return attachment(lines, "application/jsonl", "photos.jsonl")


@operation(Role.VIEWER, Matching, "text/csv")
def export_csv(call: Call) -> StreamingHttpResponse:
    """The matches' data as a spreadsheet."""
    lines = exporting.csv_lines(exporting.matching(call.library, call.given["q"]))
    return attachment(lines, "text/csv; charset=utf-8", "photos.csv")


@operation(Account.SERVER_ADMINISTRATOR, SidecarExport, Job, 202)
def export_xmp(call: Call) -> Any:
    """Start writing XMP sidecars: beside the originals, or under the folder `to`."""
    ids = call.given.pop("ids", None)
    photo_ids = None if ids is None else _own(call, ids)
    return exporting.request(call.library, call.user, **call.given, photo_ids=photo_ids)


@operation(Role.VIEWER, Selection, "application/jsonl")
def export_selection_json(call: Call) -> StreamingHttpResponse:
    """The chosen photos' data, one object a line."""
    lines = exporting.json_lines(these(call.library, _own_selected(call)))
    return attachment(lines, "application/jsonl", "photos.jsonl")


@operation(Role.VIEWER, Selection, "text/csv")
def export_selection_csv(call: Call) -> StreamingHttpResponse:
    """The chosen photos' data as a spreadsheet."""
    lines = exporting.csv_lines(these(call.library, _own_selected(call)))
    return attachment(lines, "text/csv; charset=utf-8", "photos.csv")


@operation(Role.VIEWER, Copies, "application/zip")
def zip_copies(call: Call) -> StreamingHttpResponse:
    """Copies for an agency, and its CSV, as one zip.

    Its `Read me.txt` names the photos that were left out, and what the agency will miss.
    """
    parts = delivering.zipped(call.library, _own_selected(call), Delivery(_recipe(call)))
    return attachment(parts, "application/zip", "copies.zip")


@operation(Role.VIEWER, Copies, "text/csv")
def export_agency_csv(call: Call) -> StreamingHttpResponse:
    """An agency's CSV alone, with the names that a zip of the same copies has."""
    table = delivering.csv_alone(call.library, _own_selected(call), Delivery(_recipe(call)))
    return attachment([table], "text/csv; charset=utf-8", "agency.csv")


@operation(Account.SERVER_ADMINISTRATOR, CopiesInFolder, Job, 202)
def write_copies(call: Call) -> Any:
    """Start writing copies for an agency, and its CSV, into the folder `to`."""
    photo_ids = _own_selected(call)
    return delivering.request(call.library, call.user, photo_ids, call.given["to"], _recipe(call))
