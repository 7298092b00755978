from itertools import groupby, pairwise

import numpy as np
import pytest

from annotator.models import Photo
from annotator.queries.search.results import Order
from annotator.queries.search.scrolling import SLACK, TILES_PER_STRETCH, Scrollable
from annotator.queries.search.search import search
from annotator.services.editing import editing


@pytest.mark.parametrize("count, days", [(0, 1), (1, 1), (100, 1), (105, 1), (640, 9), (457, 300)])
@pytest.mark.parametrize("order", [Order.NEWEST, Order.OLDEST])
def test_stretches_hold_every_photo_once_and_in_order(count, days, order, library):
    taken = np.random.default_rng(count).integers(0, days, count) * 86_400 - 3 * 86_400
    with editing(library) as edit:
        Photo.objects.bulk_create(
            Photo(
                library=library,
                slot=slot,
                revision=edit.revision,
                width=3,
                height=2,
                taken_seconds=seconds,
            )
            for slot, seconds in enumerate(taken.tolist())
        )
    results = Scrollable.through(search(library, order=order))
    stretches = [results.stretch(number) for number in range(-(-count // TILES_PER_STRETCH))]
    ids = [tile["id"] for stretch in stretches for tile in stretch["tiles"]]
    assert ids == results.ids()
    for stretch in stretches:
        for place, tile in list(enumerate(stretch["tiles"], stretch["start"]))[::17]:
            assert results.position(tile["id"]) == place
    for before, after in pairwise(stretch for stretch in stretches if stretch["tiles"]):
        is_split = before["tiles"][-1]["day"] == after["tiles"][0]["day"]
        assert before["goesOn"] == after["continues"] == is_split
        for side in (before["tiles"][::-1], after["tiles"]) if is_split else ():
            assert len(list(next(groupby(side, lambda tile: tile["day"]))[1])) >= SLACK
