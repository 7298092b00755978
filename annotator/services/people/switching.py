"""Switching faces off for a library, which deletes what was computed, and on again."""

from django.db.models import Q

from annotator.models import Face, Library, PendingWork, Photo, Recognition
from annotator.queries.bulk import chunks
from annotator.services.editing import editing
from annotator.services.people.detecting import UNCOMPUTED
from annotator.services.work import pending

SPOKEN_OF = Q(person__isnull=False) | Q(drawn=True)


def switch(library: Library, on: bool) -> None:
    """Named and drawn rectangles stay, since people gave them."""
    with editing(library) as edit:
        state, _ = Recognition.objects.get_or_create(library=library)
        if state.switched_on == on:
            return
        state.switched_on, state.edited = on, edit.revision
        state.save(update_fields=["switched_on", "edited"])
        if on:
            photos = library.photos.exclude(state=Photo.State.REMOVED).values_list("id", flat=True)
            for chunk in chunks(list(photos), 50_000):
                pending.queue(edit, PendingWork.Kind.FACES, chunk)
            return
        library.pending.filter(kind=PendingWork.Kind.FACES).delete()
        library.photos.filter(pk__in=library.faces.values("photo")).update(revision=edit.revision)
        Face.objects.filter(library=library).exclude(SPOKEN_OF).delete()
        library.faces.update(revision=edit.revision, group=None, placed=False, **UNCOMPUTED)
        library.people.update(revision=edit.revision, entries=b"")
