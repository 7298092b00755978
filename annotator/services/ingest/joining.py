"""Makes one photo of two that an earlier release took apart, and keeps what people said of both."""

from collections.abc import Collection

from annotator.models import AlbumEntry, Photo, Statement
from annotator.models.faces import SAID
from annotator.models.photo_fields import group_of
from annotator.queries.bulk import chunks
from annotator.services.editing import Edit
from annotator.services.history_pruning import forget_photos
from annotator.services.keywords import statements
from annotator.services.people.detecting import closest_face
from annotator.services.people.face_edits import note_edit
from annotator.services.photos import album_layout, albums, forgetting, photo_edits


def hand_over(edit: Edit, other: Photo, kept: Photo) -> None:
    """Where people said different things of the two, the kept photo's stand."""
    _statements(edit, other, kept)
    _faces(edit, other, kept)
    for entry in AlbumEntry.objects.filter(photo=other).select_related("album"):
        albums.set_membership(edit, entry.album_id, [kept.pk], True)
        album_layout.hand_on(edit, entry.album, kept, [other])
    typed = [name for name in other.edited if group_of(name)[0] not in kept.edited]
    values = {member: getattr(other, member) for name in typed for member in group_of(name)}
    # Whoever trashed one of the two took it for a spare copy.
    values |= {"edited": sorted({*kept.edited, *typed}), "state": min(kept.state, other.state)}
    photo_edits.assign(edit, {kept.pk: values})


def drop(edit: Edit, photo_ids: Collection[int]) -> None:
    """Erase photos that have no file any more."""
    if not photo_ids:
        return
    edit.touch(photo_ids, state=Photo.State.REMOVED, copy_group=None)
    forget_photos(edit, set(photo_ids))
    for chunk in chunks(photo_ids, forgetting.AT_ONCE):
        forgetting.forget(edit, chunk)


def _statements(edit: Edit, other: Photo, kept: Photo) -> None:
    rows = Statement.objects.filter(photo=other).values_list("keyword", "verdict", "origin", "user")
    theirs = {(kept.pk, keyword): statements.Saying(*saying) for keyword, *saying in rows}
    own = statements.current(list(theirs))
    new = {
        pair: it for pair, it in theirs.items() if pair not in own or own[pair].origin < it.origin
    }
    statements.write(edit, new, own)


def _faces(edit: Edit, other: Photo, kept: Photo) -> None:
    for face in (face for face in other.faces.all() if face.is_spoken_of):
        same = closest_face(face.box, list(kept.faces.all()))
        if same is None:
            face.pk, face.photo, face.slot = None, kept, kept.slot
        elif same.is_spoken_of:
            continue
        else:
            for name in SAID:
                setattr(same, name, getattr(face, name))
        (same or face).revision = edit.revision
        (same or face).save()
        note_edit(edit)
