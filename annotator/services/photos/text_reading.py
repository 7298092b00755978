"""Reads the text in photos, once those can be searched.

Few photos have any, so each step is taken only if a cheaper one leaves it open: the stored
embedding, then a glance at the thumbnail, then the picture itself.
"""

from annotator.imaging.renditions import open_thumbnail
from annotator.memory import return_freed_memory
from annotator.models import Library, PendingWork, Photo, PhotoText
from annotator.queries.photo_text import reader
from annotator.queries.tagger import features
from annotator.services.editing import Edit
from annotator.services.photos import pictures
from annotator.services.work.looking import look_at, picture_of
from annotator.vision.text.likelihood import EXPECTED, LIKELY, POSSIBLE, text_score


def read_text(library: Library, work: list[PendingWork]) -> None:
    embeddings, present = features.stored(library, "embedding", [one.photo.slot for one in work])
    scores = {
        one.photo_id: float(score)
        for one, score, has_one in zip(work, text_score(embeddings), present, strict=True)
        if has_one
    }

    def look(photo: Photo) -> str:
        # A thumbnail does not show the lines of a dense page, so only an embedding rules it out.
        score = scores.get(photo.pk, LIKELY)
        if not _may_have_text(photo, score):
            return ""
        text = reader().read(picture_of(photo), expected=score >= EXPECTED)
        # Its buffers differ in size from line to line, and would pile up.
        return_freed_memory()
        return text

    look_at(library, work, look, _store, "Its text could not be read.")


def _may_have_text(photo: Photo, score: float) -> bool:
    if photo.state == Photo.State.REMOVED or score < POSSIBLE:
        return False
    return score >= LIKELY or reader().sees_lines(open_thumbnail(pictures.thumbnail_bytes(photo)))


def _store(edit: Edit, photo: Photo, text: str) -> None:
    deleted, _ = PhotoText.objects.filter(photo=photo).delete()
    if text:
        words = PhotoText.words_of(text)
        PhotoText.objects.create(
            library=edit.library, photo=photo, slot=photo.slot, text=text, words=words
        )
    if text or deleted:
        edit.touch([photo.pk])
