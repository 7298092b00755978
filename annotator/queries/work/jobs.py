"""The jobs and failures that a library's members may see."""

from datetime import timedelta

from django.db.models import Case, Q, QuerySet, When
from django.utils import timezone

from annotator.models import Job, Library
from annotator.queries.access import Visitor


def jobs_of(library: Library, user: Visitor) -> QuerySet[Job]:
    """Newest first. Of the whole server's jobs, members see only the models' downloads."""
    shared = Q(library=None) if user.is_superuser else Q(kind__in=Job.PREPARING)
    return Job.objects.filter(Q(library=library) | shared)


def ended(jobs: QuerySet[Job]) -> QuerySet[Job]:
    """Latest first, but for the last day's failures, which routine scans would soon bury."""
    fresh_failure = Q(state=Job.State.FAILED, ended__gt=timezone.now() - timedelta(days=1))
    rank = Case(When(fresh_failure, then=0), default=1)
    return jobs.exclude(state=Job.State.OPEN).order_by(rank, "-ended")
