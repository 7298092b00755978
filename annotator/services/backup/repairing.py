"""Has the workers make again what can be derived and is not there."""

from collections.abc import Iterable

from django.core.files.storage import default_storage
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotator.models import Features, Keyword, Library, PendingWork, Photo, Statement
from annotator.queries.bulk import chunks
from annotator.queries.work.pending import having_had
from annotator.services.editing import editing
from annotator.services.ingest.analysis import CLASSIC_KINDS
from annotator.services.tagger.retagging import mark_stale
from annotator.services.work import pending
from annotator.vision.kinds import KINDS

Kind = PendingWork.Kind


def lacking_features(library: Library) -> QuerySet[Photo]:
    """Photos that count as analysed without having all that analysis gives."""

    def lacks(kind: str) -> Q:
        rows = Features.objects.filter(library=library, kind=kind, slot=OuterRef("slot"))
        return ~Q(Exists(rows.filter(version=KINDS[kind].version)))

    awaited = PendingWork.objects.filter(photo=OuterRef("pk"), kind=Kind.EMBEDDING)
    lacking = ~Q(Exists(awaited)) & lacks("embedding")
    for kind in CLASSIC_KINDS:
        lacking |= lacks(kind)
    analysed = having_had(library.photos.exclude(state=Photo.State.REMOVED), [Kind.FEATURES])
    return analysed.filter(lacking)


def queue_missing(library: Library) -> None:
    lost = [
        pk
        for pk, stored_as in library.versions.values_list("id", "stored_as")
        if not default_storage.exists(stored_as)
    ]
    drop_versions(library, lost)
    analyse_again(library, lacking_features(library).values_list("id", flat=True))
    if library.active_version_id is None:
        _learn_again(library)


def analyse_again(library: Library, photo_ids: Iterable[int]) -> None:
    for chunk in chunks(list(photo_ids)):
        with editing(library, wake=False) as edit:
            pending.queue(edit, Kind.FEATURES, chunk)


def drop_versions(library: Library, version_ids: list[int]) -> None:
    if not version_ids:
        return
    was_active = library.active_version_id in version_ids
    with editing(library, wake=False) as edit:
        library.versions.filter(pk__in=version_ids).delete()
        if was_active:
            edit.library.active_version = None
            mark_stale(edit)
    if was_active:
        _learn_again(library)


def _learn_again(library: Library) -> None:
    """With every statement counted as new, a training starts once the features are there."""
    said = Statement.objects.filter(keyword__library=library)
    with editing(library, wake=False) as edit:
        edit.library.unlearned, edit.library.last_tagged = said.count(), None
        used = library.keywords.filter(pk__in=said.values("keyword"), staleness=0)
        used.update(staleness=Keyword.Staleness.FROM_FILES)
