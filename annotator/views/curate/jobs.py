"""Background work: what is waiting, what failed and why."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from annotator.errors import Refused
from annotator.models import File, Job, Library, Role
from annotator.queries.people.face_models import faces_notice
from annotator.queries.work.backlog import backlog_of, encoder_notice, live_workers, problem_files
from annotator.queries.work.jobs import ended, jobs_of
from annotator.queries.work.pending import failed_photos
from annotator.services.accounts import libraries
from annotator.services.work import jobs as queueing
from annotator.services.work import steering
from annotator.views.guards import LibraryRequest, done, library_view
from annotator.views.params import page_of

RECENT, PROBLEMS = 6, 50


@library_view(Role.ADMINISTRATOR)
def jobs(request: LibraryRequest, library: Library) -> HttpResponse:
    visible, files = jobs_of(library, request.user), problem_files(library)
    problems = {
        "failed": files.filter(state=File.State.FAILED),
        "unanalysed": failed_photos(library),
        "skipped": files.filter(state=File.State.SKIPPED),
    }
    counts = {name: rows.count() for name, rows in problems.items()}
    shown = request.GET.get("problems", "")
    if shown not in problems:
        shown = next((name for name, count in counts.items() if count), "failed")
    context = {
        "progress": backlog_of(library),
        "busy_workers": live_workers().filter(busy=True).count(),
        "open_jobs": visible.filter(state=Job.State.OPEN).order_by("id")[:PROBLEMS],
        "ended_jobs": ended(visible)[:RECENT],
        "notice": encoder_notice(),
        "faces_notice": faces_notice(library),
        "counts": counts,
        "shown": shown,
        "page": page_of(request, problems[shown], PROBLEMS),
    }
    template = "curate/jobs_live.html" if "live" in request.GET else "curate/jobs.html"
    return render(request, template, context)


@library_view(Role.ADMINISTRATOR, ["POST"])
def steer_queue(request: LibraryRequest, library: Library) -> HttpResponse:
    match request.POST.get("action"):
        case "pause":
            libraries.pause(library, True)
            return done(request, "Paused. What is in hand will be finished first.")
        case "resume":
            libraries.pause(library, False)
            return done(request, "Resumed.")
        case "retry":
            return done(request, f"Trying {queueing.retry_failures(library):,} again.")
    raise Refused("The queue can be paused, resumed or retried.")


@library_view(Role.ADMINISTRATOR, ["POST"])
def steer_job(request: LibraryRequest, library: Library, job_id: int) -> HttpResponse:
    job = get_object_or_404(jobs_of(library, request.user), pk=job_id)
    match request.POST.get("action"):
        case "cancel":
            steering.cancel(job, request.user)
            return done(request, "Cancelled.")
        case "retry":
            steering.retry(job, request.user)
            return done(request, "Queued again.")
    raise Refused("A job can be cancelled or retried.")
