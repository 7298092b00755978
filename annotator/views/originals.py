"""Originals as downloads, for the pages, shared albums and the API alike."""

import os
from typing import IO

from annotator.imaging.formats import media_type
from annotator.models import File, Photo
from annotator.queries.photos import files_of
from annotator.services.photos import pictures
from annotator.services.photos.downloads import safe_name
from annotator.views.ranges import Download


def original_response(photo: Photo, file_id: str | int | None = None) -> Download:
    """The file of that id, or else the first of the photo's that can be read."""
    for file in files_of([photo.pk])[photo.pk]:
        if file_id is None or str(file_id) == str(file.pk):
            try:
                content = pictures.open_original(file)
            except OSError:
                continue
            return Download(
                content,
                _version(file, content),
                as_attachment=True,
                filename=safe_name(file),
                content_type=media_type(file.format),
            )
    raise pictures.Offline(f"The original of {photo.name} is offline.")


def _version(file: File, content: IO[bytes]) -> str:
    """An upload never changes, but a file in a folder may have since the last scan."""
    if file.folder_id is None:
        return file.sha256
    status = os.fstat(content.fileno())
    return f"{file.pk:x}-{status.st_size:x}-{status.st_ctime_ns:x}"
