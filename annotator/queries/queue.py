"""The jobs and failures that a library's members may see."""

from django.db.models import Q, QuerySet

from annotator.models import Job, Library, Photo
from annotator.queries.access import Visitor


def jobs_of(library: Library, user: Visitor) -> QuerySet[Job]:
    """Newest first. Of the whole server's jobs, members see only the model's download."""
    shared = Q(library=None) if user.is_superuser else Q(kind=Job.Kind.ENCODER)
    return Job.objects.filter(Q(library=library) | shared)


def failed_photos(library: Library) -> QuerySet[Photo]:
    """Photos that were read but could not be analysed; each has its cause in `problem`."""
    photos = library.photos.filter(stage__gt=0, stage=Photo.Stage.FAILED)
    return photos.exclude(state=Photo.State.REMOVED).order_by("id")
