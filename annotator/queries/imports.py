"""What imports and the reading of files wait for from each other."""

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from annotator.models import File, HiddenFile, Import, Library
from annotator.models.work import Priority
from annotator.queries.work.backlog import unread


def waits_for_files() -> Q:
    """Of a job that has applied what it could, until more of its library's files have been read."""
    pausing = Import.objects.filter(job=OuterRef("pk"), resume_at__gt=timezone.now())
    return Q(Exists(pausing), Exists(File.objects.filter(unread(), library=OuterRef("library"))))


def has_unread_hidden_files(library: Library) -> bool:
    """Until they are read, any other file may be the RAW or a copy of a hidden photo."""
    waiting = library.files.filter(unread(), priority=Priority.TAGGED)
    return HiddenFile.objects.filter(file__in=waiting).exists()
