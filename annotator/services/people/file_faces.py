"""Named faces that come with a file or a catalogue. Their names are among its keywords already."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from annotator.imaging.rectangles import Box, as_displayed
from annotator.models import Face, File, PendingWork, Photo
from annotator.queries.people.face_models import is_switched_on
from annotator.services.editing import Edit
from annotator.services.people.detecting import closest_face
from annotator.services.people.face_edits import note_edit
from annotator.services.upserts import update_rows
from annotator.services.work import pending
from annotator.wording import fold


class FaceChanges(NamedTuple):
    """Rectangles are in the picture before the photo's turn."""

    gone: list[Sequence[float]]
    # Each with the id of its person's keyword.
    new: list[tuple[int, Sequence[float]]]


def follow(edit: Edit, file: File, before: list[list[Any]]) -> None:
    """Only the difference from what it said before counts, so a rescan undoes no edit."""
    now = file.metadata["faces"]
    if now == before:
        return
    gone: list[Sequence[float]] = [region[1:] for region in before if region not in now]
    new = [(_keyword(edit, file, one[0]), one[1:]) for one in now if one not in before]
    apply(edit, {file.photo_id or 0: FaceChanges(gone, [(pk, box) for pk, box in new if pk])})


def apply(edit: Edit, changes: Mapping[int, FaceChanges]) -> None:
    """By photo id. What a person said of a face in Tagkin stands."""
    if not changes:
        return
    known = defaultdict(list)
    for face in Face.objects.filter(photo__in=changes):
        known[face.photo_id].append(face)
    changed: list[Face] = []
    for pk, slot, turn in Photo.objects.filter(pk__in=changes).values_list("id", "slot", "turn"):
        blank = partial(Face, library_id=edit.library.pk, photo_id=pk, slot=slot)
        changed += _changed(known[pk], changes[pk], turn, blank)
    for face in changed:
        face.revision = edit.revision
    columns = ("person", "from_file", "left", "top", "right", "bottom")
    rows = [(one.pk, one.person_id, one.from_file, *one.box) for one in changed if one.pk]
    update_rows(Face, columns, rows, revision=edit.revision)
    Face.objects.bulk_create(face for face in changed if not face.pk)
    unseen = {face.photo_id for face in changed if face.person_id and face.embedding is None}
    if unseen and is_switched_on(edit.library):
        pending.queue(edit, PendingWork.Kind.FACES, unseen)
    note_edit(edit)


def _changed(
    faces: list[Face], changes: FaceChanges, turn: int, blank: Callable[[], Face]
) -> Iterator[Face]:
    def closest(box: Box) -> Face | None:
        return closest_face(box, faces) if faces else None

    for left, top, right, bottom in changes.gone:
        if (face := closest(as_displayed((left, top, right, bottom), turn))) and face.from_file:
            face.person_id, face.from_file = None, False
            yield face
    for keyword_id, (left, top, right, bottom) in changes.new:
        box = as_displayed((left, top, right, bottom), turn)
        face = closest(box) or blank()
        if keyword_id not in face.not_people and (face.from_file or not face.person_id):
            face.person_id, face.from_file, face.box = keyword_id, True, box
            yield face


def _keyword(edit: Edit, file: File, name: str) -> int | None:
    """A region has the bare name of a keyword that the file may give with its whole path."""
    paths = [
        path[: depth + 1]
        for path in file.metadata["keywords"]
        for depth, level in enumerate(path)
        if fold(level) == fold(name)
    ]
    word = edit.vocabulary.at(max(paths, key=len)) if paths else None
    return word.id if word else None
