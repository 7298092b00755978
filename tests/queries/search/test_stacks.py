from itertools import groupby

import numpy as np
import pytest

from annotator.metadata.moments import Precision
from annotator.models import Photo
from annotator.queries.search.results import Order
from annotator.queries.search.scrolling import TILES_PER_STRETCH, Scrollable
from annotator.queries.search.search import search
from annotator.queries.search.stacks import MOST_FRAMES
from annotator.services.editing import editing
from tests.bursts import burst_frame
from tests.pictures import put
from tests.working import import_folder

MIDNIGHT = 1_654_905_600
MORNING = MIDNIGHT + 36_007


def shoot(library, *photos):
    """Each is the seconds after MORNING, or those and other fields. Names are their numbers."""
    with editing(library) as edit:
        rows = []
        for slot, photo in enumerate(photos):
            after, fields = photo if isinstance(photo, tuple) else (photo, {})
            seconds, millisecond = divmod(round(1000 * (MORNING + after)), 1000)
            given = {"taken_seconds": seconds, "taken_millisecond": millisecond, "camera": "Z 8"}
            same = {"library": library, "revision": edit.revision, "width": 3, "height": 2}
            rows.append(Photo(slot=slot, name=str(slot), **same, **given | fields))
        return [photo.pk for photo in Photo.objects.bulk_create(rows)]


def listed(library, query="", order=Order.OLDEST):
    return Scrollable.through(search(library, query, order=order)).folded()


def tiles_of(results, opened=()):
    numbers = range(-(-results.length // TILES_PER_STRETCH))
    return [tile for number in numbers for tile in results.stretch(number, opened)["tiles"]]


def held(tile):
    return tile["stack"]["ids"] if "stack" in tile else [tile["id"]]


def sizes(library, query=""):
    return [len(held(tile)) for tile in tiles_of(listed(library, query))]


def both(**fields):
    return [(0, fields), (1, fields)]


@pytest.mark.parametrize(
    "photos, expected",
    [
        ([0, 0.1, 0.2, 5, 9, 10], [3, 1, 2]),
        ([0, 1.02], [1, 1]),
        ([0, 0, 0, 1], [4]),
        ([0, (0.1, {"camera": "R5"})], [1, 1]),
        (both(taken_is_guess=True), [1, 1]),
        (both(taken_precision=Precision.DAY), [1, 1]),
        (both(kind="video"), [1, 1]),
        (both(camera=""), [1, 1]),
        ([(0, {"camera": ""}), (0.3, {"camera": ""})], [2]),
        (both(taken_seconds=150_000_007), [1, 1]),
        (both(taken_seconds=MIDNIGHT + 12 * 3600), [1, 1]),
        ([-36_007.2, -36_007.1, -36_006.9, -36_006.8], [2, 2]),
        (list(range(MOST_FRAMES + 2)), [MOST_FRAMES // 2 + 1] * 2),
    ],
)
def test_what_makes_a_burst(photos, expected, library):
    shoot(library, *photos)
    assert sizes(library) == expected


@pytest.mark.parametrize(
    "marks, top",
    [
        ([{}, {}, {}], "0"),
        ([{"rating": -1}, {}, {}], "1"),
        ([{"rating": 2}, {}, {"rating": 4}], "2"),
        ([{"rating": 5}, {"picked": True}, {}], "1"),
    ],
)
def test_the_pick_or_the_best_rated_is_on_top(marks, top, library):
    shoot(library, *((place / 10, fields) for place, fields in enumerate(marks)))
    for order in (Order.OLDEST, Order.NEWEST):
        assert [tile["name"] for tile in tiles_of(listed(library, order=order))] == [top]


def test_a_stack_holds_only_what_the_list_holds(library):
    shoot(library, 0, (0.1, {"hidden": True}), (0.2, {"rating": 3}), (0.3, {"state": 1}), 0.4)
    assert sizes(library) == [3]
    assert sizes(library, "rating:0") == [2]


@pytest.mark.parametrize("order", [Order.NEWEST, Order.OLDEST])
def test_tiles_hold_every_photo_once_and_months_and_positions_count_tiles(order, library):
    random = np.random.default_rng(3)
    gaps = random.choice([0.1, 50, 40_000], 900, p=[0.65, 0.2, 0.15])
    ids = shoot(library, *random.permutation(np.cumsum(gaps)).tolist())
    results = listed(library, order=order)
    tiles = tiles_of(results, set(ids[:40]))
    assert results.count == 900 and results.length == len(tiles) == 1 + sum(gaps[1:] > 1)
    assert [pk for tile in tiles for pk in held(tile)] == results.ids()
    months = [str(np.datetime64(tile["day"], "D"))[:7] for tile in tiles]
    assert [(month.isoformat()[:7], count) for month, count in results.tiles_by_month()] == [
        (month, len(list(group))) for month, group in groupby(months)
    ]
    for position, tile in enumerate(tiles):
        assert {results.position(pk) for pk in held(tile)} == {position}
        frames = [frame["id"] for frame in tile.get("stack", {}).get("frames", [])]
        is_open = "stack" in tile and not set(ids[:40]).isdisjoint(held(tile))
        assert frames == (held(tile) if is_open else [])


def test_frames_are_numbered_by_the_fractions_of_seconds_in_their_files(library, tmp_path):
    for number, (name, fraction) in enumerate({"9998": "10", "9999": "35", "0001": "60"}.items()):
        put(tmp_path / f"in/DSC_{name}.jpg", burst_frame(number, fraction))
    photos = import_folder(library, tmp_path / "in")
    [tile] = tiles_of(listed(library, order=Order.NEWEST), {photos["DSC_0001.jpg"].pk})
    frames = [(frame["frame"], frame["name"]) for frame in tile["stack"]["frames"]]
    assert frames == [(3, "DSC_0001.jpg"), (2, "DSC_9999.jpg"), (1, "DSC_9998.jpg")]
