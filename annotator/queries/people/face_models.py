"""This process's face models, and whether they are at work in a library."""

from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings
from django.db.models import Exists, F, OuterRef, QuerySet

from annotator.models import Face, Job, Library, Person, Recognition
from annotator.vision.faces import files

if TYPE_CHECKING:
    from annotator.vision.faces.finding import FaceFinder


def is_wanted() -> bool:
    return bool(settings.TAGKIN_FACES.lower() != "off")


def is_ready() -> bool:
    return is_wanted() and files.is_ready()


@cache
def finder() -> "FaceFinder":
    from annotator.vision.faces.finding import FaceFinder

    return FaceFinder()


def is_switched_on(library: Library) -> bool:
    return not Recognition.objects.filter(library=library, switched_on=False).exists()


def faces_notice(library: Library) -> str:
    """Why no faces are being found; empty when they are."""
    if not is_switched_on(library):
        return "Faces are switched off for this library."
    if is_ready():
        return ""
    if not is_wanted():
        return "Faces are switched off on this server."
    job = Job.objects.filter(kind=Job.Kind.FACES).first()
    if job and job.state == Job.State.FAILED:
        return f"The face models could not be prepared: {job.message}"
    return "The face models are being prepared. Photos catch up once they are ready."


def recognition_due() -> QuerySet[Recognition]:
    """Any change to a library may bear on its people; `recognise` finds out cheaply if it does."""
    has_faces = Exists(Face.objects.filter(library=OuterRef("library")))
    has_people = Exists(Person.objects.filter(library=OuterRef("library")).exclude(digest=""))
    return Recognition.objects.filter(has_faces | has_people, revision__lt=F("library__revision"))
