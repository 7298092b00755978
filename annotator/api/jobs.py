"""Background work."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers as s

from annotator.api.operations import Call, Shape, operation
from annotator.api.photo_shapes import FileState, file_state
from annotator.api.shapes import Count, Paging, page_of, paged
from annotator.models import Job as JobRow
from annotator.models import Role
from annotator.queries.work import backlog
from annotator.queries.work.jobs import jobs_of
from annotator.queries.work.pending import failed_photos
from annotator.services.work import jobs, steering


class Job(Shape):
    id = s.IntegerField()
    kind = s.ChoiceField(JobRow.Kind.values)
    status = s.ChoiceField(["waiting", "running", "done", "failed", "cancelled"])
    progress = s.FloatField()
    message = s.CharField(allow_blank=True)
    result = s.DictField()
    created = s.DateTimeField()
    ended = s.DateTimeField(allow_null=True)


@extend_schema_serializer(component_name="Progress")
class Backlog(Shape):
    busy = s.BooleanField()
    paused = s.BooleanField()
    files_to_read = s.IntegerField()
    photos_to_analyse = s.IntegerField()
    follow_ups = s.IntegerField(help_text="Work after analysis, such as finding a photo's faces.")
    texts_to_read = s.IntegerField(help_text="Those of `follow_ups` that are reading text.")
    keywords_to_teach = s.IntegerField()
    photos_per_second = s.FloatField()
    seconds_left = s.FloatField(allow_null=True)
    workers = s.IntegerField()


class FailedPhoto(Shape):
    id = s.IntegerField()
    name = s.CharField()
    problem = s.CharField(allow_blank=True)


def _job(call: Call, job_id: int) -> JobRow:
    return get_object_or_404(jobs_of(call.library, call.user), pk=job_id)


@operation(Role.VIEWER, gives=Backlog)
def get_progress(call: Call) -> Any:
    """How much work is left."""
    return backlog.backlog_of(call.library)


@operation(Role.ADMINISTRATOR, Paging, page_of(Job))
def list_jobs(call: Call) -> Any:
    """List the jobs, newest first."""
    return paged(call, jobs_of(call.library, call.user), newest_first=True)


@operation(Role.ADMINISTRATOR, gives=Job)
def get_job(call: Call, job_id: int) -> Any:
    """A job."""
    return _job(call, job_id)


@operation(Role.ADMINISTRATOR, gives=Job)
def cancel_job(call: Call, job_id: int) -> Any:
    """Cancel a job."""
    steering.cancel(_job(call, job_id), call.user)
    return _job(call, job_id)


@operation(Role.ADMINISTRATOR, gives=Job)
def retry_job(call: Call, job_id: int) -> Any:
    """Run a failed or cancelled job again."""
    steering.retry(_job(call, job_id), call.user)
    return _job(call, job_id)


@operation(Role.ADMINISTRATOR, Paging, page_of(FileState))
def list_problem_files(call: Call) -> Any:
    """List the files that failed or were skipped, with the cause."""
    page = paged(call, backlog.problem_files(call.library))
    return {**page, "results": [file_state(file) for file in page["results"]]}


@operation(Role.ADMINISTRATOR, Paging, page_of(FailedPhoto))
def list_failed_photos(call: Call) -> Any:
    """List the photos that could not be analysed, with the cause."""
    return paged(call, failed_photos(call.library))


@operation(Role.ADMINISTRATOR, gives=Count)
def retry_failures(call: Call) -> Any:
    """Queue the failed files and photos again."""
    return {"count": jobs.retry_failures(call.library)}
