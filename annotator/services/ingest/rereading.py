"""Reads the metadata of photos again, after a release that finds more in it.

It follows all other work, a few photos at a time, so that the library stays in use meanwhile.
"""

from annotator.models import File, Library, PendingWork
from annotator.services.editing import editing
from annotator.services.ingest.reading import read_now


def reread(library: Library, work: list[PendingWork]) -> None:
    files = File.objects.filter(photo__in=[one.photo_id for one in work], state=File.State.READY)
    with editing(library, wake=False):
        # One that is offline is read when it is back.
        file_ids = list(files.values_list("id", flat=True))
        files.update(state=File.State.PENDING)
        PendingWork.objects.filter(pk__in=[one.pk for one in work]).delete()
    read_now(library, file_ids)
