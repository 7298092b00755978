"""The real names of files that a program stores under names of its own."""

from collections.abc import Mapping

from annotator.models import File
from annotator.queries.bulk import chunks
from annotator.services.editing import Edit
from annotator.services.ingest import photo_files
from annotator.wording import tidy

MAX_NAME = 255


def give(edit: Edit, names: Mapping[int, str]) -> None:
    """By the file's id, before or after it is read."""
    for chunk in chunks(names):
        wanted = {pk: tidy(names[pk]).replace("/", "_").lstrip(".")[-MAX_NAME:] for pk in chunk}
        rows = File.objects.filter(pk__in=chunk).values_list("id", "original_name")
        files = list(File.objects.filter(pk__in=[pk for pk, old in rows if old != wanted[pk]]))
        # A file without a photo that is not waiting was emptied from the trash, or is no picture.
        files = [file for file in files if file.photo_id or file.state != File.State.READY]
        for file in files:
            file.original_name = wanted[file.pk]
            if file.photo_id:
                file.metadata["name"] = file.shown_name
        File.objects.bulk_update(files, ["original_name", "metadata"], batch_size=100)
        photo_files.refresh_photos(edit, {file.photo_id for file in files if file.photo_id})
