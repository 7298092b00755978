"""Finding, reading and adding photos."""

from datetime import date
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from annotator.api.operations import Call, Shape, operation
from annotator.api.photo_shapes import (
    FileState,
    Photo,
    PhotoEdit,
    described,
    file_state,
    hits,
)
from annotator.api.search_shapes import Found
from annotator.api.shapes import Change, Paging, id_field, keywords_field, list_of, query_field
from annotator.models import Role
from annotator.queries.collections import FolderTree
from annotator.queries.photos import details_of
from annotator.queries.search.completion import split_keywords
from annotator.queries.search.results import Order, Results
from annotator.services.ingest import uploads
from annotator.services.photos import photo_edits, pictures
from annotator.views.listing import Listing
from annotator.views.params import folder_at, photo_at


class Search(Shape):
    q = query_field(default="")
    album = id_field(required=False)
    folder = s.CharField(max_length=40, required=False, help_text="A key from `list_folders`.")
    weaker = s.BooleanField(default=False, help_text="Add matches below the usual cut-off.")


class PhotoSearch(Search, Paging):
    order = s.ChoiceField([order.value for order in Order], required=False)
    month = s.RegexField(r"^[1-9][0-9]{3}-(0[1-9]|1[0-2])$", required=False, help_text="2024-06")


class Month(Shape):
    month = s.CharField()
    count = s.IntegerField()


class Within(Shape):
    folder = s.CharField(max_length=40, default=FolderTree.TOP, help_text="A folder's key.")


class Folder(Shape):
    key = s.CharField()
    name = s.CharField()
    count = s.IntegerField(help_text="Of the photos in it and below it.")
    cover_id = s.IntegerField(source="cover.pk")


class Upload(Shape):
    file = s.FileField(allow_empty_file=True)
    keywords = keywords_field(required=False, help_text="Repeat it, or separate them with `;`.")
    folder = s.CharField(
        required=False, allow_blank=True, help_text="Pictures and sidecars pair within one folder."
    )


class Received(FileState):
    id = s.IntegerField(allow_null=True, help_text="For a sidecar, that of its picture's upload.")
    state = s.ChoiceField(["pending", "analysing", "ready", "failed", "skipped", "waiting"])
    was_known = s.BooleanField(help_text="The library had these bytes already.")


def found(call: Call) -> Results:
    # Paging to the end must reach every match.
    return Listing.of(call.given, complete="cursor" in call.given).results(call.library, call.user)


@operation(Role.VIEWER, PhotoSearch, Found)
def list_photos(call: Call) -> Any:
    """List or search the photos.

    Best first when the query has words, and otherwise newest first. `is:trashed` lists the trash.
    With `album`, `order=album` gives the album's own order.
    """
    results = found(call)
    advice = Listing.of(call.given).advice(call.library, call.user, results)
    notes = [*results.notes, *([advice.obstacle.message] if advice.obstacle else [])]
    if "month" in call.given:
        results = results.in_month(date.fromisoformat(f"{call.given['month']}-01"))
    told = {"notes": notes, "reading": advice.chips, "correction": advice.correction}
    return hits(call, results) | told


@operation(Role.VIEWER, Search, list_of(Month))
def list_months(call: Call) -> Any:
    """Count the matches by month."""
    months = found(call).months()
    return {"results": [{"month": day.isoformat()[:7], "count": count} for day, count in months]}


@operation(Role.VIEWER, Within, list_of(Folder))
def list_folders(call: Call) -> Any:
    """List the folders directly inside one, or at the top."""
    tree = FolderTree(call.library)
    return {"results": tree.children(folder_at(tree, call.given["folder"]))}


@operation(Role.VIEWER, gives=Photo)
def get_photo(call: Call, photo_id: int) -> Any:
    """All that is known of a photo."""
    return described(details_of(call.library, [photo_at(call.library, photo_id)])[0])


@operation(Role.EDITOR, PhotoEdit, Change)
def edit_photo(call: Call, photo_id: int) -> Any:
    """Set a photo's title, caption, label, rating or favourite."""
    photo = photo_at(call.library, photo_id)
    return photo_edits.set_details(call.library, call.user, [photo.pk], **call.given)


@operation(Role.VIEWER, gives="image/jpeg")
def get_thumbnail(call: Call, photo_id: int) -> HttpResponse:
    """A small JPEG without metadata."""
    return HttpResponse(pictures.thumbnail_bytes(photo_at(call.library, photo_id)), "image/jpeg")


@operation(Role.VIEWER, gives="image/jpeg")
def get_preview(call: Call, photo_id: int) -> HttpResponse:
    """A screen-sized JPEG without metadata."""
    return HttpResponse(pictures.preview_bytes(photo_at(call.library, photo_id)), "image/jpeg")


@operation(Role.EDITOR, Upload, Received, 202)
def upload_photo(call: Call) -> Any:
    """Upload one photo or video, with keywords if you like, or one XMP or Takeout sidecar.

    The file is stored before the answer comes. Ask `get_upload` until it is `ready` or `failed`.
    A sidecar that comes before its picture is `waiting`, and has no id.
    """
    upload, folder = call.given["file"], call.given.get("folder", "")
    if uploads.is_sidecar(upload):
        described = uploads.receive_sidecar(call.library, call.user, upload, folder=folder)
        waiting = {"name": upload.name, "state": "waiting", "problem": None, "photo_id": None}
        state = file_state(described[0]) if described else {"id": None, **waiting}
        return {**state, "was_known": False}
    names = [name for text in call.given.get("keywords", ()) for name in split_keywords(text)]
    received = uploads.receive(call.library, call.user, upload, names, folder=folder)
    return {**file_state(received.file), "was_known": received.was_known}


@operation(Role.EDITOR, gives=FileState)
def get_upload(call: Call, file_id: int) -> Any:
    """How far the workers have got with an upload."""
    return file_state(get_object_or_404(call.library.files, pk=file_id))
