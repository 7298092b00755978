"""An album's photos in its own order."""

from dataclasses import replace

import numpy as np

from annotator.models import Album
from annotator.queries.search.results import Order, Results
from annotator.queries.search.search import search


def in_album_order(results: Results, album: Album) -> Results:
    """By hand, photos that were added since the last move come last, oldest first."""
    if album.order != Album.Order.MANUAL:
        return replace(results, order=Order(album.order))
    catalogue, arranged = results.catalogue, np.array(album.arrangement, np.int64)
    ranks = catalogue.columns["chronology"] + len(arranged)
    # The album's row can be newer than the catalogue.
    known = np.flatnonzero(arranged < catalogue.size)
    ranks[arranged[known]] = known
    return replace(results, order=Order.ALBUM, ranks=ranks[results.slots])


def album_photos(album: Album) -> Results:
    return in_album_order(search(album.library, album_id=album.pk), album)
