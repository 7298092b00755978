"""Gets the face models ready on this machine."""

from pathlib import Path

from django.conf import settings

from annotator.errors import Refused
from annotator.progress import Progress
from annotator.vision.faces import preparing


def prepare(progress: Progress) -> str:
    try:
        preparing.prepare(Path(settings.TAGKIN_FACES) if settings.TAGKIN_FACES else None, progress)
    except preparing.FacesUnavailable as error:
        raise Refused(str(error)) from error
    return "The face models are ready."
