"""The work that photos still wait for."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet, Subquery

from annotator.models import Library, PendingWork, Photo
from annotator.queries import photo_text
from annotator.queries.people import face_models
from annotator.queries.tagger import encoder

Kind = PendingWork.Kind
# Whether this machine can do each kind. Work that is switched off, or lacks its model, waits.
IS_POSSIBLE: dict[Kind, Callable[[], bool]] = {
    Kind.FEATURES: lambda: True,
    Kind.EMBEDDING: lambda: encoder.is_ready(),
    Kind.METADATA: lambda: True,
    Kind.FACES: lambda: face_models.is_ready(),
    Kind.TEXT: photo_text.is_wanted,
}
# A photo can be searched in every way once it has had these.
ANALYSIS = (Kind.FEATURES, Kind.EMBEDDING)
# These come afterwards.
FOLLOW_UPS = (Kind.METADATA, Kind.FACES, Kind.TEXT)


def possible(kinds: Collection[Kind]) -> list[Kind]:
    return [kind for kind in kinds if IS_POSSIBLE[kind]()]


def waiting(library: Library, kinds: Collection[Kind] = ANALYSIS) -> QuerySet[PendingWork]:
    """The work of these kinds that this machine could take."""
    return library.pending.filter(failed=False, kind__in=possible(kinds))


def due(kind: Kind) -> QuerySet[PendingWork]:
    """In any library. Text waits for an analysis under way, whose embedding may spare it."""
    work = PendingWork.objects.filter(failed=False)
    if kind != Kind.TEXT:
        return work.filter(kind=kind)
    analysis = work.filter(photo=OuterRef("photo"), kind__in=possible(ANALYSIS))
    return work.filter(kind=kind).exclude(Exists(analysis))


def counts(library: Library, kinds: Collection[Kind]) -> dict[Kind, int]:
    return {kind: waiting(library, [kind]).count() for kind in kinds}


def failed(library: Library) -> QuerySet[PendingWork]:
    """Each has its cause in `problem`."""
    work = library.pending.filter(failed=True).exclude(photo__state=Photo.State.REMOVED)
    return work.select_related("photo").order_by("photo", "kind")


def failed_photos(library: Library) -> QuerySet[Photo]:
    """Each with the cause of one of its failures, as `problem`."""
    causes = failed(library).filter(photo=OuterRef("pk")).values("problem")[:1]
    photos = Photo.objects.filter(pk__in=failed(library).values("photo"))
    return photos.annotate(problem=Subquery(causes)).order_by("id")


def having_had(photos: QuerySet[Photo], kinds: Collection[Kind] = ANALYSIS) -> QuerySet[Photo]:
    """Those that wait for none of these kinds."""
    return photos.exclude(Exists(PendingWork.objects.filter(photo=OuterRef("pk"), kind__in=kinds)))


@dataclass(frozen=True)
class Outstanding:
    """What one photo waits for, and the cause if any of it failed."""

    kinds: set[str]
    problem: str

    @property
    def is_analysing(self) -> bool:
        return Kind.FEATURES in self.kinds and not self.problem

    @property
    def is_analysed(self) -> bool:
        return self.kinds.isdisjoint(ANALYSIS)


def outstanding(photo: Photo, kinds: Collection[Kind] = ANALYSIS) -> Outstanding:
    rows = dict(photo.pending.filter(kind__in=kinds).values_list("kind", "problem"))
    return Outstanding(set(rows), next(filter(None, rows.values()), ""))
