"""Which photos an export takes."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from annotator.errors import Refused
from annotator.models import Library, Photo
from annotator.queries.bulk import chunks
from annotator.queries.photos import Details, details_of
from annotator.queries.search.search import search


def for_data(library: Library, query: str) -> list[int]:
    """Without a query, everything that was entered: hidden photos too. With one, best first."""
    ids = search(library, query, complete=True, with_hidden=not query.strip()).ids()
    return ids if query.strip() else sorted(ids)


def for_copies(library: Library, query: str) -> list[int]:
    """Copies are for other people, so a hidden photo has to be asked for."""
    return sorted(search(library, query, complete=True).ids())


def as_runs(photo_ids: Sequence[int]) -> str:
    """As `queries.selections.selected` reads them."""
    if not photo_ids:
        raise Refused("There are no photos to export.")
    ids = np.unique(photo_ids)
    ends = np.flatnonzero(np.diff(ids) > 1)
    runs = zip(ids[np.append(0, ends + 1)].tolist(), ids[np.append(ends, -1)].tolist(), strict=True)
    return ",".join(f"{first}-{last}" if last > first else str(first) for first, last in runs)


def these(library: Library, photo_ids: Iterable[int]) -> Iterator[Details]:
    """They are read as they are asked for."""
    for chunk in chunks(photo_ids, 200):
        found = Photo.objects.defer("searchable").exclude(state=Photo.State.REMOVED).in_bulk(chunk)
        own = [found[pk] for pk in chunk if pk in found and found[pk].library_id == library.pk]
        yield from details_of(
            library, [one for one in own if library.shows_hidden or not one.hidden]
        )
