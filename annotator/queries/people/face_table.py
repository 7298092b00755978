"""A library's faces as arrays. Each process keeps one, and reads only what has changed."""

import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from django.db.models import F, TextField
from django.db.models.functions import Cast, Coalesce
from numpy.typing import NDArray

from annotator.arrays import Arrays, Rows
from annotator.models import Face, Library
from annotator.queries.bulk import batches, integers
from annotator.queries.per_library import PerLibrary
from annotator.vision.faces.files import DIMENSIONS

NONE = -1
COLUMNS = {
    "id": np.int64,
    "slot": np.int64,
    "revision": np.int64,
    "person": np.int64,
    "suggested": np.int64,
    "group": np.int64,
    "confidence": np.float32,
    "width": np.float32,
    "clear": np.bool_,
    "placed": np.bool_,
    "ignored": np.bool_,
}
NULLABLE = ("person", "suggested", "group")
NO_VECTOR = bytes(2 * DIMENSIONS)


def _no_columns() -> Arrays:
    columns: Arrays = {name: np.empty(0, kind) for name, kind in COLUMNS.items()}
    return columns | {"vectors": np.empty((0, DIMENSIONS), np.float16)}


@dataclass(frozen=True)
class FaceTable:
    """One state, in order of id. A face that has no embedding has a vector of zeros."""

    revision: int = -1
    columns: Arrays = field(default_factory=_no_columns)
    # By face id, for the few that have any.
    not_people: dict[int, list[int]] = field(default_factory=dict)

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.columns[name]

    def __len__(self) -> int:
        return len(self["id"])

    def rows_of(self, face_ids: Any) -> Rows:
        return np.flatnonzero(np.isin(self["id"], face_ids))


def _read(library: Library, after: int, not_people: dict[int, list[int]]) -> Arrays:
    faces = Face.objects.filter(library=library, revision__gt=after).annotate(
        width=F("right") - F("left"),
        denied=Cast("not_people", TextField()),
        **{
            f"{name}_or_none": Coalesce(name, NONE, output_field=Face._meta.pk) for name in NULLABLE
        },
    )
    names = [f"{name}_or_none" if name in NULLABLE else name for name in COLUMNS]
    parts = [_no_columns()]
    for batch in batches(faces.values_list("embedding", "denied", *names)):
        embeddings, denied, *values = zip(*batch, strict=True)
        part: Arrays = {n: np.array(v, COLUMNS[n]) for n, v in zip(COLUMNS, values, strict=True)}
        packed = b"".join(embedding or NO_VECTOR for embedding in embeddings)
        parts.append(part | {"vectors": np.frombuffer(packed, "<f2").reshape(-1, DIMENSIONS)})
        for face_id, text in zip(values[0], denied, strict=True):
            if text != "[]":
                not_people[face_id] = json.loads(text)
            elif not_people:
                not_people.pop(face_id, None)
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _updated(old: FaceTable, library: Library) -> FaceTable:
    kept = np.ones(len(old), bool)
    if len(old):
        # A photo is stamped when faces of it are deleted.
        touched = library.photos.filter(revision__gt=old.revision)
        doubtful = np.isin(old["slot"], integers(touched.values_list("slot"), 1))
        if doubtful.any():
            left = Face.objects.filter(photo__in=touched).values_list("id")
            kept[doubtful] = np.isin(old["id"][doubtful], integers(left, 1))
    not_people = dict(old.not_people)
    new, columns = _read(library, old.revision, not_people), old.columns
    if len(new["id"]) or not kept.all():
        kept &= ~np.isin(old["id"], new["id"])
        sources = np.concatenate([np.flatnonzero(kept), len(old) + np.arange(len(new["id"]))])
        order = sources[np.concatenate([old["id"][kept], new["id"]]).argsort(kind="stable")]
        columns = {name: np.concatenate([old[name], new[name]]).take(order, 0) for name in new}
    return FaceTable(library.revision, columns, not_people)


_current = PerLibrary[FaceTable]()


def face_table_of(library: Library) -> FaceTable:
    """At least as new as the `library` object."""
    with _current.lock(library):
        if (table := _current.get(library)) is None:
            table = FaceTable()
        if table.revision < library.revision:
            table = _current.put(library, _updated(table, library))
        return table
