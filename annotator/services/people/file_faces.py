"""Named faces that come with a file. Their names are among its keywords already."""

from typing import Any

from annotator.imaging.rectangles import Box, as_displayed
from annotator.models import Face, File, PendingWork
from annotator.queries.people.face_models import is_switched_on
from annotator.services.editing import Edit
from annotator.services.people.detecting import closest_face
from annotator.services.people.face_edits import note_edit
from annotator.services.work import pending
from annotator.wording import fold


def follow(edit: Edit, file: File, before: list[list[Any]]) -> None:
    """Only the difference from what it said before counts, so a rescan undoes no edit."""
    now = file.metadata["faces"]
    if now == before:
        return
    photo = edit.library.photos.get(pk=file.photo_id or 0)
    faces = list(photo.faces.all())

    def only_in(regions: list[list[Any]], others: list[list[Any]]) -> list[tuple[str, Box]]:
        new = (region for region in regions if region not in others)
        return [(name, as_displayed(tuple(box), photo.turn)) for name, *box in new]

    for _, box in only_in(before, now):
        if (face := closest_face(box, faces)) and face.from_file:
            face.person_id, face.from_file, face.revision = None, False, edit.revision
            face.save()
    for name, box in only_in(now, before):
        face, keyword_id = closest_face(box, faces), _keyword(edit, file, name)
        is_answered = face and (
            keyword_id in face.not_people or (face.person_id and not face.from_file)
        )
        if keyword_id is None or is_answered:
            continue
        face = face or Face(library=edit.library, photo=photo, slot=photo.slot)
        face.person_id, face.from_file, face.revision = keyword_id, True, edit.revision
        face.box = box
        face.save()
        if face.embedding is None and is_switched_on(edit.library):
            pending.queue(edit, PendingWork.Kind.FACES, [photo.pk])
    note_edit(edit)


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
