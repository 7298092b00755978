"""Gets the image-text model ready on this machine."""

from pathlib import Path

from django.conf import settings

from annotator.errors import Refused
from annotator.progress import Progress
from annotator.vision.encoder import files, preparing


def prepare(progress: Progress) -> str:
    source = Path(settings.TAGKIN_ENCODER) if settings.TAGKIN_ENCODER else None
    try:
        preparing.prepare(source, progress)
    except files.EncoderUnavailable as error:
        raise Refused(str(error)) from error
    return "The image-text model is ready."
