"""The one place where what people say of faces is written."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from annotator.errors import Refused
from annotator.models import Face, Photo, Recognition
from annotator.models.faces import SAID
from annotator.queries.bulk import chunks
from annotator.services.editing import Edit
from annotator.services.upserts import update_rows

# A face's id and photo, and its SAID fields.
Values = dict[str, Any]


def own_faces(edit: Edit, face_ids: Iterable[int]) -> list[Values]:
    """Those of the ids that are this library's faces. At least one."""
    found: list[Values] = []
    for chunk in chunks(pk for pk in set(face_ids) if 0 < pk < 1 << 62):
        rows = Face.objects.filter(pk__in=chunk).exclude(photo__state=Photo.State.REMOVED)
        values = rows.values("id", "library", "photo", *SAID)
        found += [face for face in values if face["library"] == edit.library.pk]
    if not found:
        raise Refused("Those faces are no longer there. Reload the page.")
    return found


def change(edit: Edit, changes: Iterable[tuple[Values, Values]]) -> int:
    """Give each face its new values, so that it can be undone. Returns how many differed."""
    written = {}
    for face, values in changes:
        old, new = ([given[name] for name in SAID] for given in (face, face | values))
        if old != new:
            edit.remember("faces", [face["photo"], face["id"], old, new])
            written[face["id"]] = new
    write(edit, written)
    return len(written)


def write(edit: Edit, values: Mapping[int, list[Any]]) -> None:
    if not values:
        return
    rows = [
        (pk, *(json.dumps(it) if isinstance(it, list) else it for it in said))
        for pk, said in values.items()
    ]
    update_rows(Face, SAID, rows, revision=edit.revision)
    note_edit(edit)


def restore(edit: Edit, values: Mapping[tuple[int, int], list[Any] | None]) -> None:
    """For undo, by photo and face. A face that had been drawn has no earlier values."""
    kept = {}
    for (_, face_id), old in values.items():
        if old:
            kept[face_id] = [old[0] if old[0] in edit.vocabulary.words else None, *old[1:]]
    write(edit, kept)
    if drawn := {face_id: photo for (photo, face_id), old in values.items() if not old}:
        Face.objects.filter(pk__in=drawn).delete()
        edit.touch(drawn.values())


def note_edit(edit: Edit) -> None:
    Recognition.objects.update_or_create(library=edit.library, defaults={"edited": edit.revision})


def new_groups(edit: Edit, count: int) -> range:
    state, _ = Recognition.objects.get_or_create(library=edit.library)
    state.groups_used += count
    state.save(update_fields=["groups_used"])
    return range(state.groups_used - count, state.groups_used)
