"""Photos that were imported from a folder before it was excluded."""

from collections.abc import Iterable

import numpy as np
from django.db.models import QuerySet

from annotator.models import File, Folder, Photo, Source
from annotator.queries.bulk import chunks
from annotator.queries.catalogue.catalogue import catalogue_of
from annotator.services.ingest.walking import is_excluded, is_inside


def excluded_folders(folders: QuerySet[Folder], sources: Iterable[Source]) -> list[int]:
    excluding = [source for source in sources if source.excludes]
    return [
        pk
        for pk, path in (folders.values_list("id", "path") if excluding else ())
        for source in excluding
        if is_inside(path, source.path)
        and is_excluded(path[len(source.path) :].lstrip("/"), source.excludes)
    ]


def left_out(source: Source) -> list[int]:
    """The ids of those that are still shown, less any that has a file somewhere else too."""
    library = source.library
    own = excluded_folders(library.folders.all(), [source])
    if not own:
        return []
    catalogue = catalogue_of(library)
    inside = catalogue.mask(catalogue.folders.slots[np.isin(catalogue.folders.keys, own)])
    photo_ids = catalogue.columns["id"][inside & catalogue.in_state(Photo.State.LIVE)].tolist()
    excluded = set(excluded_folders(library.folders.all(), library.sources.all()))
    elsewhere = {
        photo_id
        for chunk in chunks(photo_ids)
        for photo_id, folder_id in File.objects.filter(photo__in=chunk, missing=False).values_list(
            "photo", "folder"
        )
        if folder_id not in excluded
    }
    return [pk for pk in photo_ids if pk not in elsewhere]
