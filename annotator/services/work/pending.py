"""Queues work on photos, by kind. Each kind is done, and can be done again, by itself."""

from collections.abc import Iterable

from annotator.models import PendingWork
from annotator.models.work import Priority
from annotator.queries.bulk import chunks
from annotator.queries.people.face_models import is_switched_on
from annotator.services.editing import Edit
from annotator.services.upserts import upsert


def queue(
    edit: Edit, kind: PendingWork.Kind, photo_ids: Iterable[int], priority: int = Priority.REST
) -> None:
    """Work that is under way or has failed starts afresh; what its worker brings is dropped."""
    upsert(
        PendingWork,
        ["photo"],
        [(photo_id,) for photo_id in photo_ids],
        unique=("photo", "kind"),
        library=edit.library.pk,
        kind=kind.value,
        priority=int(priority),
        worker=None,
        failed=False,
        problem="",
    )


def queue_picture(edit: Edit, photo_id: int, priority: int = Priority.REST) -> None:
    """All the work on pixels that the library has not seen."""
    queue(edit, PendingWork.Kind.FEATURES, [photo_id], priority)
    queue(edit, PendingWork.Kind.TEXT, [photo_id], priority)
    if is_switched_on(edit.library):
        queue(edit, PendingWork.Kind.FACES, [photo_id], priority)


def hurry(photo_ids: Iterable[int]) -> None:
    """Training waits for tagged photos, so they go before the rest."""
    for chunk in chunks(photo_ids):
        work = PendingWork.objects.filter(photo__in=chunk, priority=Priority.REST)
        work.update(priority=Priority.TAGGED)
