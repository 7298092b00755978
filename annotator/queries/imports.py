"""Which jobs of imports can be taken."""

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from annotator.models import File, Import
from annotator.queries.work.backlog import unread


def waits_for_files() -> Q:
    """Of a job that has applied what it could, until more of its library's files have been read."""
    pausing = Import.objects.filter(job=OuterRef("pk"), resume_at__gt=timezone.now())
    return Q(Exists(pausing), Exists(File.objects.filter(unread(), library=OuterRef("library"))))
