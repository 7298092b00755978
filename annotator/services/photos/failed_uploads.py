"""Uploads that could not be read."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import QuerySet

from annotator.models import File, Library
from annotator.queries.work.backlog import problem_files
from annotator.services import stored_files
from annotator.services.editing import editing


def listed(library: Library) -> QuerySet[File]:
    """Newest first."""
    return problem_files(library).filter(folder=None, photo=None).order_by("-id")


def dismiss(library: Library, file_ids: Collection[int]) -> int:
    """Deletes those of the files that are failed uploads, and returns how many they were."""
    with editing(library):
        names = dict(listed(library).filter(pk__in=file_ids).values_list("id", "stored_as"))
        File.objects.filter(pk__in=names).delete()
        stored_files.discard(names.values())
        transaction.on_commit(stored_files.delete_some_leftovers)
    return len(names)
