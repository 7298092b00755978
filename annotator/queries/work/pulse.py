"""Whether there may be new work, in one query however many libraries there are."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import F, Func, IntegerField, QuerySet, Subquery
from django.utils import timezone

from annotator.models import Job, Library, Source, Worker
from annotator.queries.work import pending
from annotator.queries.work.liveness import is_alive

# Someone who is still tagging would only make a new model out of date.
QUIET = timedelta(minutes=2)
# What failed or was cancelled is not started again by itself any sooner.
RETRY_AFTER = timedelta(minutes=30)


@dataclass(frozen=True)
class Pulse:
    # It changes with every edit, and whenever the clock or a model's arrival brings work due.
    state: tuple[Any, ...]
    # A scan is due, or another worker is busy or dead: work may come without an edit.
    is_restless: bool


def pulse(worker: Worker) -> Pulse | None:
    """None if this worker is no longer taken for alive."""
    now, alive = timezone.now(), is_alive()
    unfinished = Job.objects.filter(state__in=(Job.State.FAILED, Job.State.CANCELLED))
    row = (
        Worker.objects.filter(alive, pk=worker.pk)
        .values_list(
            _total(Worker.objects.exclude(alive, busy=False).exclude(pk=worker.pk)),
            _total(Source.objects.filter(next_scan__lte=now, library__paused=False)),
            _total(Library.objects.all(), "SUM", "revision"),
            _total(Library.objects.filter(last_tagged__gt=now - QUIET)),
            _total(Job.objects.filter(state=Job.State.OPEN, worker=None), "SUM"),
            _total(unfinished.filter(ended__gt=now - RETRY_AFTER)),
        )
        .first()
    )
    if row is None:
        return None
    others, scans, *state = row
    return Pulse((*state, pending.possible(list(pending.Kind))), bool(others or scans))


def _total(rows: QuerySet[Any], function: str = "COUNT", field: str = "id") -> Subquery:
    """Django's own aggregates would group the subquery by row."""
    total = Func(F(field), function=function, output_field=IntegerField())
    return Subquery(rows.order_by().values_list(total))
