"""Cancelling and retrying jobs on behalf of a library's administrator."""

from django.contrib.auth.models import User

from annotator.errors import Refused
from annotator.models import Job
from annotator.queries.access import require_server_administrator
from annotator.services.work import jobs


def cancel(job: Job, user: User) -> None:
    if job.library_id is None:
        require_server_administrator(user)
    if job.state != Job.State.OPEN:
        raise Refused("That job has ended already.")
    jobs.cancel(job)


def retry(job: Job, user: User) -> None:
    if job.library_id is None or job.kind == Job.Kind.EXPORT:
        require_server_administrator(user)
    if job.kind in Job.PREPARING:
        raise Refused("Each machine fetches the model for itself, and tries again by itself.")
    if job.state not in (Job.State.FAILED, Job.State.CANCELLED):
        raise Refused("Only a job that failed or was cancelled can be retried.")
    jobs.retry(job)
