"""The names of the albums that photos are in."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass
from itertools import chain, count

from annotator.models import AlbumEntry, Photo
from annotator.queries.catalogue.catalogue import Catalogue
from annotator.wording import fold

MAX_NAME = 200


@dataclass(frozen=True, order=True)
class AlbumName:
    name: str
    # With a number if an older album has the same name, as the first release allowed.
    distinct: str


def numbered(name: str, taken: Container[str]) -> str:
    """The name, with a number if it is among these folded ones."""
    others = (f"{name[: MAX_NAME - 10]} ({number})" for number in count(2))
    return next(one for one in chain([name], others) if fold(one) not in taken)


def album_names_of(catalogue: Catalogue, photos: list[Photo]) -> dict[int, list[AlbumName]]:
    """By photo id."""
    names, found = _names(catalogue), defaultdict(list)
    for photo_id, album_id in AlbumEntry.objects.filter(photo__in=photos).values_list(
        "photo", "album"
    ):
        if album_id in names:
            found[photo_id].append(names[album_id])
    for some in found.values():
        some.sort()
    return found


def _names(catalogue: Catalogue) -> dict[int, AlbumName]:
    if "album names" not in catalogue.memo:
        albums = dict(catalogue.library.albums.order_by("id").values_list("id", "name"))
        taken, seen, found = set(map(fold, albums.values())), set(), {}
        for pk, name in albums.items():
            found[pk] = AlbumName(name, numbered(name, taken) if fold(name) in seen else name)
            seen.add(fold(name))
            taken.add(fold(found[pk].distinct))
        catalogue.memo["album names"] = found
    names: dict[int, AlbumName] = catalogue.memo["album names"]
    return names
