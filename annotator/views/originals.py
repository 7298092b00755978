"""Originals as downloads, for the pages, shared albums and the API alike."""

from contextlib import suppress

from django.http import FileResponse

from annotator.imaging.formats import media_type
from annotator.models import Photo
from annotator.queries.photos import files_of
from annotator.services.photos import pictures
from annotator.services.photos.downloads import safe_name


def original_response(photo: Photo, file_id: str | int | None = None) -> FileResponse:
    """The file of that id, or else the first of the photo's that can be read."""
    for file in files_of([photo.pk])[photo.pk]:
        if file_id is None or str(file_id) == str(file.pk):
            with suppress(OSError):
                return FileResponse(
                    pictures.open_original(file),
                    as_attachment=True,
                    filename=safe_name(file),
                    content_type=media_type(file.format),
                )
    raise pictures.Offline(f"The original of {photo.name} is offline.")
