"""Runs the workers' own steps in the test's process."""

from django.utils import timezone

from annotator.models import Worker
from annotator.services.ingest import scanning, sources
from annotator.services.work import scheduling
from annotator.tasks.steps import take_next


def drain(library, schedule=False):
    """Do all pending work; with `schedule`, also the jobs that come due, such as training."""
    worker = Worker.objects.create(host="test", pid=0, seen=timezone.now())
    for _ in range(1000):
        if not take_next(worker):
            library.refresh_from_db()
            if schedule:
                scheduling.schedule(library)
            if not take_next(worker):
                worker.delete()
                return
    raise AssertionError("the work never ends")


def import_folder(library, folder, schedule=False):
    """Add or rescan a folder. Returns the library's photos by file name."""
    scanning.scan(sources.add(library, str(folder)))
    drain(library, schedule)
    return {photo.name: photo for photo in library.photos.order_by("id")}
