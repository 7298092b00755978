"""Starting, correcting and confirming imports, and the jobs that carry them out."""

import os
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.files import File as Upload
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet

from annotator import tables
from annotator.errors import Refused
from annotator.importers.readers import is_catalogue, require_known
from annotator.models import Import, Job, Library
from annotator.models.paths import printable
from annotator.progress import Progress
from annotator.queries.access import require_server_administrator
from annotator.services import stored_files
from annotator.services.imports import passes
from annotator.services.imports.report import Report
from annotator.services.ingest import sources
from annotator.services.work import jobs
from annotator.wording import storable, tidy

IMPORTS_KEPT = 50
MOST_CHOICES = 1000


def imports_of(library: Library, user: User) -> QuerySet[Import]:
    """Reports name the server's folders, so people other than its administrators see their own."""
    runs = library.imports.select_related("job")
    return runs if user.is_superuser else runs.filter(user=user, path="")


def at_path(
    library: Library,
    path: str,
    user: User | None = None,
    moves: Mapping[str, str] | None = None,
    answers: Mapping[str, str] | None = None,
) -> Import:
    """Not saved yet. Its folders are looked for where they were said to be the last time, too."""
    if user:
        require_server_administrator(user)
    if not path.strip() or "\0" in path:
        raise Refused("Give the path of a catalogue or a spreadsheet.")
    path = os.path.abspath(os.path.expanduser(path))  # noqa: PTH100, PTH111
    if not os.path.exists(path):  # noqa: PTH110
        raise Refused(f"{printable(path)}: There is no such file on the server.")
    run = Import(library=library, user=user, name=_name(printable(path)), path=path)
    if user:
        require_known(run.name)
    return _with_choices(run, moves or {}, answers or {})


def upload(library: Library, user: User, file: "Upload[Any]") -> Import:
    """Starts its preview."""
    run = Import(library=library, user=user, name=_name(file.name or ""))
    require_known(run.name)
    if is_catalogue(run.name):
        require_server_administrator(user)
    elif (file.size or 0) > tables.MAX_BYTES:
        raise Refused(f"A table may have at most {tables.MAX_BYTES >> 20} MB.")
    name = f"{stored_files.IMPORTS}/{library.pk}/{secrets.token_hex(16)}"
    run.stored_as = default_storage.save(name, file)
    return start(_with_choices(run, {}, {}), is_preview=True)


def _name(path: str) -> str:
    return storable(Path(path).name)


def _with_choices(run: Import, moves: Mapping[str, str], answers: Mapping[str, str]) -> Import:
    run.moves, run.answers = _checked_moves(run, moves), _checked_answers(answers)
    if run.library.pk and is_catalogue(run.name):
        same = run.library.imports.filter(name=run.name, path=run.path, is_preview=False)
        run.moves = (same.values_list("moves", flat=True).first() or {}) | run.moves
    return run


def _checked_moves(run: Import, moves: Mapping[str, str]) -> dict[str, str]:
    if moves and run.user:
        require_server_administrator(run.user)
    if len(moves) > MOST_CHOICES:
        raise Refused(f"At most {MOST_CHOICES:,} folders can be given.")
    checked = {storable(old): sources.resolve(new) for old, new in moves.items()}
    if odd := next((new for new in checked.values() if storable(new) != new), None):
        raise Refused(f"{printable(odd)}: Name a folder above it, as its name is not UTF-8.")
    return checked


def _checked_answers(answers: Mapping[str, str]) -> dict[str, str]:
    if len(answers) > MOST_CHOICES:
        raise Refused(f"At most {MOST_CHOICES:,} answers can be given.")
    return {storable(name): tidy(answer) for name, answer in answers.items()}


@transaction.atomic
def start(run: Import, is_preview: bool) -> Import:
    run.is_preview = is_preview
    run.save()
    _queue(run)
    ended = run.library.imports.exclude(job__state=Job.State.OPEN)
    _forget(list(ended.values_list("id", flat=True)[IMPORTS_KEPT:]))
    return run


def request(library: Library, path: str) -> Import:
    """Import a catalogue without a preview, unless that is about to happen anyway."""
    run = at_path(library, path)
    waiting = library.imports.filter(
        path=run.path, is_preview=False, resume_at=None, job__state=Job.State.OPEN, job__worker=None
    )
    return waiting.first() or start(run, is_preview=False)


@transaction.atomic
def revise(run: Import, moves: Mapping[str, str], answers: Mapping[str, str]) -> Import:
    """Preview it again with these choices in place of the earlier ones."""
    run = _locked(run)
    if not run.is_preview:
        raise Refused(f"{run.name} has been imported already. Start again to import it anew.")
    run.moves, run.answers = _checked_moves(run, moves), _checked_answers(answers)
    _replace_job(run)
    return run


@transaction.atomic
def confirm(run: Import) -> Import:
    """Apply what was previewed. Asking twice is asking once."""
    run = _locked(run)
    if run.is_preview:
        if run.status != "previewed":
            raise Refused("It can be imported once its preview is ready.")
        Report.from_stored(run.report).require_answers()
        run.is_preview, run.report = False, {}
        _replace_job(run)
    return run


def retry(run: Import) -> None:
    """After it failed or was cancelled."""
    if run.job:
        jobs.retry(run.job)


@transaction.atomic
def discard(run: Import) -> None:
    """Stops it. What has been applied stays."""
    if (run := _locked(run)).job:
        jobs.cancel(run.job)
    _forget([run.pk])


@transaction.atomic
def discard_preview(run: Import) -> None:
    if not _locked(run).is_preview:
        raise Refused(f"It is too late to discard {run.name}, as its import has been confirmed.")
    discard(run)


@transaction.atomic
def stop(run: Import) -> None:
    """One that has finished meanwhile keeps its report."""
    if _locked(run).status == "done":
        raise Refused(f"It is too late to stop {run.name}, as all of it has been imported.")
    discard(run)


def _locked(run: Import) -> Import:
    if locked := Import.objects.select_for_update().filter(pk=run.pk).first():
        return locked
    raise Refused("That import was discarded.")


def _queue(run: Import) -> None:
    kind = Job.Kind.PREVIEW if run.is_preview else Job.Kind.IMPORT
    run.job = jobs.request(run.library, kind, run=run.pk)
    run.save()


def _replace_job(run: Import) -> None:
    """A job that is running stops when it finds that its row has gone."""
    Job.objects.filter(pk=run.job_id or 0).delete()
    _queue(run)


def _forget(ids: list[int]) -> None:
    stored_files.discard_imports(runs := Import.objects.filter(pk__in=ids))
    runs.delete()


def run_job(job: Job, progress: Progress) -> str:
    run = Import.objects.filter(job=job).select_related("library").first()
    if run is None:
        raise Refused("That import was discarded.")
    report = passes.preview(run, progress) if run.is_preview else passes.apply(run, progress)
    outcome = f"{run.name}: {report.summary}"
    with transaction.atomic():
        if _locked(run).job_id != job.pk:
            raise jobs.Stopped
        run.report = report.stored()
        run.save()
        if run.resume_at:
            _replace_job(run)
            Job.objects.filter(pk=run.job_id or 0).update(message=outcome)
        else:
            jobs.finish(job, outcome)
            if not run.is_preview:
                stored_files.discard_imports(Import.objects.filter(pk=run.pk))
    return outcome
