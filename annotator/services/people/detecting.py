"""Finds the faces of photos, once those can be searched. What people said of a face is kept."""

from collections.abc import Sequence
from dataclasses import replace

from annotator.imaging.renditions import open_thumbnail
from annotator.models import Face, Library, PendingWork, Photo, Recognition
from annotator.queries.people import face_models
from annotator.services.editing import Edit
from annotator.services.tagger.scenes import frames_of
from annotator.services.work.looking import look_at, picture_of
from annotator.vision.faces.detection import same_faces
from annotator.vision.faces.finding import Found
from annotator.vision.faces.sightings import best_views

FRAME_EDGE = 1280
UNCOMPUTED = {"embedding": None, "clear": False, "suggested_id": None, "confidence": 0}


def find_faces(library: Library, work: list[PendingWork]) -> None:
    look_at(library, work, _look, _store, "Its faces could not be looked for.")


def _look(photo: Photo) -> list[Found]:
    if photo.state == Photo.State.REMOVED:
        return []
    if photo.is_video:
        return _look_through(photo)
    known = [face.box for face in photo.faces.defer("embedding") if face.person_id or face.drawn]
    return face_models.finder().find(picture_of(photo), known)


def _look_through(video: Photo) -> list[Found]:
    frames, finder = frames_of(video, FRAME_EDGE), face_models.finder()
    return best_views(
        replace(face, moment=moment)
        for moment, frame in frames
        for face in finder.find(open_thumbnail(frame))
    )


def closest_face(box: Sequence[float], faces: list[Face]) -> Face | None:
    """The one that is the same face as this rectangle, if any."""
    same = same_faces(box, [face.box for face in faces])
    return faces[same[0]] if len(same) else None


def _store(edit: Edit, photo: Photo, found: list[Found]) -> None:
    Recognition.objects.get_or_create(library=edit.library)
    unmatched = list(photo.faces.all())
    for one in found:
        face = closest_face(one.box, [face for face in unmatched if face.moment == one.moment])
        if face:
            unmatched.remove(face)
        else:
            face = Face(library=edit.library, photo=photo, slot=photo.slot, moment=one.moment)
        # A rectangle that a person or their program drew stays as it was drawn.
        if not (face.drawn or face.from_file):
            face.box = one.box
        face.embedding, face.clear = one.embedding.astype("<f2").tobytes(), one.clear
        face.group = face.group if face.placed or face.ignored else None
        face.revision = edit.revision
        face.save()
    forget_computed(edit, unmatched)


def forget_computed(edit: Edit, faces: Sequence[Face]) -> None:
    """Only rectangles that someone has spoken of stay, without what the models saw in them."""
    kept = [face.pk for face in faces if face.is_spoken_of]
    Face.objects.filter(pk__in=kept).update(revision=edit.revision, **UNCOMPUTED)
    Face.objects.filter(pk__in=kept, placed=False, ignored=False).update(group=None)
    gone = [face for face in faces if not face.is_spoken_of]
    Face.objects.filter(pk__in=[face.pk for face in gone]).delete()
    edit.touch({face.photo_id for face in gone})
