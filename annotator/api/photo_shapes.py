"""How the API describes photos."""

from typing import Any

from django.db import models
from rest_framework import serializers as s

from annotator.api.operations import Call, Shape
from annotator.api.shapes import page_of
from annotator.metadata.moments import DatedBy
from annotator.models import File as FileRow
from annotator.models import Photo as PhotoRow
from annotator.models import Statement
from annotator.models.photo_fields import EDITABLE, FIELDS, PhotoField
from annotator.queries.photos import Details, Said, details_of
from annotator.queries.search.results import Results
from annotator.queries.work.pending import outstanding


def _text() -> s.CharField:
    return s.CharField(allow_null=True)


class PhotoKeyword(Shape):
    id = s.IntegerField()
    path = s.CharField(help_text="Levels joined by `|`.")


class SaidKeyword(PhotoKeyword):
    verdict = s.ChoiceField(["given", "confirmed", "rejected"])
    origin = s.ChoiceField(["file", "table", "person"])


class SuggestedKeyword(PhotoKeyword):
    confidence = s.FloatField()


class PhotoFace(Shape):
    id = s.IntegerField()
    box = s.ListField(child=s.FloatField(), help_text="Left, top, right, bottom, from 0 to 1.")
    person = s.CharField(allow_null=True, help_text="A keyword's path.")
    given = s.BooleanField(help_text="Whether someone said so. Otherwise it is a suggestion.")
    confidence = s.FloatField(allow_null=True)
    group = s.IntegerField(allow_null=True, help_text="Shared by faces that seem one person.")
    ignored = s.BooleanField()
    moment = s.FloatField(allow_null=True, help_text="In a video, the second.")


class PhotoFile(Shape):
    id = s.IntegerField()
    path = s.CharField()
    size = s.IntegerField()
    format = s.CharField(allow_blank=True)
    sha256 = s.CharField(allow_blank=True)
    missing = s.BooleanField()


def _as_given(field: PhotoField) -> "s.Field[Any, Any, Any, Any]":
    """Empty text is given as null, and so is a field that a property of the photo words."""
    column: Any = PhotoRow._meta.get_field(field.name)
    if isinstance(column, models.TextField) or field.exported_as != field.name:
        return _text()
    made: s.Field[Any, Any, Any, Any] = s.ModelSerializer.serializer_field_mapping[type(column)](
        allow_null=column.null
    )
    return made


def _as_taken(field: PhotoField) -> "s.Field[Any, Any, Any, Any]":
    if field.max_length:
        return s.CharField(max_length=field.max_length, allow_blank=True, required=False)
    if field.allowed:
        least, most = field.allowed[0], field.allowed[-1]
        return s.IntegerField(min_value=least, max_value=most, allow_null=True, required=False)
    return s.BooleanField(required=False)


class PhotoFields(Shape):
    def get_fields(self) -> dict[str, Any]:
        exported = {one.exported_as: _as_given(one) for one in FIELDS.values() if one.exported_as}
        return exported | super().get_fields()


class PhotoValues(Shape):
    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {name: _as_taken(FIELDS[name]) for name in EDITABLE}


class ExpectedValues(PhotoValues):
    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict):
            if not data.keys() <= set(EDITABLE):
                raise s.ValidationError(f"Only {', '.join(EDITABLE)} can be expected.")
            # As a photo gives it, empty text is null.
            data = data | {n: "" for n in data if data[n] is None and FIELDS[n].max_length}
        return super().to_internal_value(data)


class PhotoEdit(PhotoValues):
    expected = ExpectedValues(
        required=False,
        help_text="The values that you last read. If one has changed since, nothing is set.",
    )


class Photo(PhotoFields):
    id = s.IntegerField()
    name = s.CharField()
    path = _text()
    taken = s.CharField(
        allow_null=True,
        help_text="The camera's wall clock, without a zone; only as exact as `precision`.",
    )
    dated_by = s.ChoiceField(["metadata", *(one.value for one in DatedBy if one)])
    taken_guess = s.CharField(allow_null=True, help_text="In place of an unknown `taken`.")
    damaged, offline, trashed, analysed = (s.BooleanField() for _ in range(4))
    keywords = SaidKeyword(many=True)
    rejected = SaidKeyword(many=True)
    suggestions = SuggestedKeyword(many=True)
    files = PhotoFile(many=True)
    faces = PhotoFace(many=True)
    albums = s.ListField(child=s.CharField(), help_text="The names of those that it is in.")
    text = s.CharField(allow_null=True, help_text="Read from the picture, a line for each row.")


class Hit(Photo):
    score = s.FloatField()
    match = s.ChoiceField(["given", "text", "suggested", "similar"], allow_null=True)
    moment = s.FloatField(allow_null=True, help_text="In a video, the second that matched.")


class Hits(page_of(Hit)):  # type: ignore[misc]
    count = s.IntegerField()
    exact = s.BooleanField(help_text="If false, `count` is a lower bound.")
    notes = s.ListField(child=s.CharField())


class FileState(Shape):
    id = s.IntegerField()
    name = s.CharField()
    state = s.ChoiceField(["pending", "analysing", "ready", "failed", "skipped"])
    problem = _text()
    photo_id = s.IntegerField(allow_null=True)


def file_state(file: FileRow) -> dict[str, Any]:
    state, problem = FileRow.State(file.state).name.lower(), file.problem
    if state == "ready" and file.photo:
        work = outstanding(file.photo)
        if work.problem:
            state, problem = "failed", work.problem
        elif work.is_analysing:
            state = "analysing"
    return {**vars(file), "name": str(file), "state": state, "problem": problem or None}


def described(details: Details) -> dict[str, Any]:
    photo, path = details.photo, details.vocabulary.path

    def said(one: Said) -> dict[str, Any]:
        return {
            "id": one.word.id,
            "path": path(one.word.id),
            "verdict": Statement.Verdict(one.verdict).name.lower(),
            "origin": Statement.Origin(one.origin).name.lower(),
        }

    return {
        **details.record(),
        "trashed": photo.state == PhotoRow.State.TRASHED,
        "analysed": photo.analysed is not None,
        "keywords": [said(one) for one in details.keywords],
        "rejected": [said(one) for one in details.rejected],
        "suggestions": [
            {"id": one.word.id, "path": path(one.word.id), "confidence": round(one.confidence, 4)}
            for one in details.suggestions
        ],
        "files": details.files,
    }


def hits(call: Call, results: Results) -> dict[str, Any]:
    page = results.page(call.given.get("cursor"), call.given["limit"])
    details = details_of(call.library, [hit.photo for hit in page.hits])
    return {
        "results": [
            {**described(one), "score": hit.score, "match": hit.match or None, "moment": hit.moment}
            for hit, one in zip(page.hits, details, strict=True)
        ],
        "next": page.next_cursor,
        "count": results.count,
        "exact": results.exact,
        "notes": results.notes,
    }
