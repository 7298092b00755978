"""How far a library's background work has come."""

from contextlib import nullcontext
from dataclasses import dataclass
from datetime import timedelta

from django.db import connection, transaction
from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator.models import File, Job, Keyword, Library, Worker
from annotator.queries.keywords.starter import uncompared
from annotator.queries.people.face_models import recognition_due
from annotator.queries.tagger import encoder
from annotator.queries.work import pending
from annotator.queries.work.liveness import is_alive


@dataclass(frozen=True)
class Backlog:
    files_to_read: int
    photos_to_analyse: int
    # Work that follows once a photo can be searched, such as finding its faces.
    follow_ups: int
    # Those of them that are reading text.
    texts_to_read: int
    recognising: bool
    blocks_to_retag: int
    keywords_to_teach: int
    # Open jobs, those of the whole server (such as the model's download) included.
    jobs: list[Job]
    photos_per_second: float
    workers: int
    paused: bool

    @property
    def photos_left(self) -> int:
        return self.files_to_read + self.photos_to_analyse

    @property
    def other_follow_ups(self) -> int:
        return self.follow_ups - self.texts_to_read

    @property
    def busy(self) -> bool:
        learning = self.blocks_to_retag or self.keywords_to_teach or self.recognising
        return bool(self.photos_left or self.follow_ups or learning or self.jobs)

    @property
    def download(self) -> Job | None:
        """Of a model that a machine still lacks."""
        return next((job for job in self.jobs if job.kind in Job.PREPARING), None)

    @property
    def seconds_left(self) -> float | None:
        return self.photos_left / self.photos_per_second if self.photos_per_second else None


def live_workers() -> QuerySet[Worker]:
    """Those that take work. A process that prepares the models has a row too."""
    preparing = Job.objects.filter(worker=OuterRef("pk"), kind__in=Job.PREPARING)
    return Worker.objects.filter(is_alive()).exclude(Exists(preparing))


def unread() -> Q:
    return Q(state__gt=0, state=File.State.PENDING, missing=False)


def backlog_of(library: Library) -> Backlog:
    """Open pages ask for ever, so it is one transaction. On SQLite that would be a writer's."""
    with transaction.atomic() if connection.vendor == "postgresql" else nullcontext():
        return _backlog_of(library)


def _backlog_of(library: Library) -> Backlog:
    now = timezone.now()
    recent = library.photos.filter(analysed__gt=now - timedelta(minutes=2))
    pace = recent.aggregate(count=Count("analysed"), since=Min("analysed"))
    seconds = (now - pace["since"]).total_seconds() if pace["count"] else 0
    jobs = Job.objects.filter(Q(library=library) | Q(kind__in=Job.PREPARING), state=Job.State.OPEN)
    stale = library.keywords.filter(staleness__gt=Keyword.Staleness.FRESH)
    new_names = uncompared(library).filter(staleness=Keyword.Staleness.FRESH)
    # In the order that work flows, so that nothing slips between two counts.
    return Backlog(
        jobs=list(jobs.order_by("id")),
        files_to_read=library.files.filter(unread()).count(),
        photos_to_analyse=pending.waiting(library).count(),
        follow_ups=sum((by_kind := pending.counts(library, pending.FOLLOW_UPS)).values()),
        texts_to_read=by_kind.get(pending.Kind.TEXT, 0),
        recognising=recognition_due().filter(library=library).exists(),
        blocks_to_retag=library.stale_blocks.count(),
        keywords_to_teach=stale.count() + new_names.count() if encoder.is_ready() else 0,
        photos_per_second=pace["count"] / seconds if seconds > 3 else 0,
        workers=live_workers().count(),
        paused=library.paused,
    )


def encoder_notice() -> str:
    """Why the image-text model is not at work; empty when it is."""
    if encoder.is_ready():
        return ""
    if not encoder.is_wanted():
        return "The image-text model is switched off on this server."
    job = Job.objects.filter(kind=Job.Kind.ENCODER).first()
    if job and job.state in (Job.State.FAILED, Job.State.CANCELLED):
        return (
            "Photos can be browsed and tagged, but the image-text model could not be prepared: "
            f"{job.message} It is tried again within half an hour, and at each start."
        )
    done = f" ({job.progress:.0%})" if job and job.state == Job.State.OPEN else ""
    return (
        f"The image-text model is being prepared{done}. Photos can be browsed and tagged "
        "meanwhile. Suggested keywords and search by description follow once it is ready."
    )


def problem_files(library: Library) -> QuerySet[File]:
    """Files that failed or were skipped; each has its cause in `problem`."""
    states = (File.State.FAILED, File.State.SKIPPED)
    files = library.files.filter(state__gt=0, state__in=states, missing=False)
    return files.select_related("folder").order_by("state", "id")
