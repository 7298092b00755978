"""The job that finishes deletions too large for a request. Each step is safe to do twice."""

from django.db import transaction

from annotator.models import File, Job, Leftover, Library
from annotator.progress import Progress, no_progress
from annotator.services import stored_files
from annotator.services.backup import tables
from annotator.services.photos import forgetting, stray_uploads, video_cache
from annotator.services.work import jobs


def request() -> None:
    jobs.request(None, Job.Kind.PURGE)


def request_if_due(library: Library) -> None:
    if (
        Leftover.objects.exists()
        or Library._base_manager.filter(deleted=True).exists()
        or forgetting.remembered(library).exists()
    ):
        request()


def run_job(job: Job, progress: Progress) -> str:
    if job.arguments.get("after_upgrade"):
        for library in Library.objects.all():
            stray_uploads.discard_second_copies(library)
    purge(progress)
    return "Cleared away what was deleted."


def purge(progress: Progress = no_progress) -> None:
    for library in Library.objects.all():
        forgetting.forget_remembered(library, progress)
    for library in Library._base_manager.filter(deleted=True):
        _erase(library, progress)
    stored_files.delete_leftovers(progress)


def _erase(library: Library, progress: Progress) -> None:
    # By their rows too, as an earlier restore may have left them in another library's folder.
    uploads = library.files.filter(folder=None)
    while some := dict(uploads.values_list("id", "stored_as")[: stored_files.AT_ONCE]):
        progress(0, "Erasing a deleted library")
        with transaction.atomic():
            stored_files.discard(some.values())
            File.objects.filter(pk__in=some).delete()
    tables.erase_contents(library.pk, progress)
    stored_files.delete_leftovers(progress)
    for folder in stored_files.folders_of(library.pk):
        stored_files.discard(stored_files.names_under(folder))
    video_cache.discard(library.pk)
    tables.erase(library.pk)
