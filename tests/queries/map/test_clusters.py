from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest

from annotator.queries.map.areas import WORLD, WORLD_PIXELS, Area, projected
from annotator.queries.map.clusters import SPACING, clusters, extent
from annotator.queries.search.results import Results
from annotator.queries.search.syntax import BadQuery

AREAS = [WORLD, Area(40, -5, 55, 20), Area(-30, 170, 10, -170), Area(48.85, 2.34, 48.86, 2.36)]


def scattered(seed, count=3000):
    """Around a city, around the date line and anywhere; some have no position."""
    random = np.random.default_rng(seed)
    middles = np.array([(48.855, 2.35), (-17, 180), (0, 0)])[random.integers(3, size=count)]
    points = middles + random.normal(size=(count, 2)) * 10 ** random.uniform(-4, 2, (count, 1))
    latitude = points[:, 0].clip(-90, 90).astype(np.float32)
    longitude = ((points[:, 1] + 180) % 360 - 180).astype(np.float32)
    latitude[::7] = longitude[::7] = np.nan
    memo = {"positions": (latitude, longitude)}
    catalogue = SimpleNamespace(memo=memo, columns={"id": np.arange(count)})
    return Results(catalogue, np.flatnonzero(random.random(count) < 0.7)), latitude, longitude


@pytest.mark.parametrize("zoom", [0, 5, 18])
@pytest.mark.parametrize("area", AREAS)
def test_clusters_hold_each_match_once_and_do_not_overlap(area, zoom):
    results, latitude, longitude = scattered(zoom)
    found = clusters(results, area, zoom)
    inside = [slot for slot in results.slots if area.holds(latitude[slot], longitude[slot])]
    assert sum(one.count for one in found) == len(inside) > 0
    for one in found:
        held = one.area.holds(latitude, longitude)
        assert held[inside].sum() >= one.count and held[one.cover_id] and one.cover_id in inside
    x, y = projected(*np.array([(one.latitude, one.longitude) for one in found]).T)
    pixels = np.column_stack([x, y]) * WORLD_PIXELS * 2 ** area.drawable_zoom(zoom)
    assert all(max(abs(a - b), abs(c - d)) >= SPACING for (a, c), (b, d) in combinations(pixels, 2))


def test_the_extent_holds_all_that_have_a_position():
    results, latitude, longitude = scattered(1)
    count, area = extent(results)
    assert count == area.holds(latitude, longitude)[results.slots].sum()
    assert count == np.isfinite(latitude[results.slots]).sum()


def test_an_area_across_the_date_line():
    held = Area.parse("-20,170,0,-170").holds(np.full(4, -10.0), np.array([175, -175, 0, np.nan]))
    assert held.tolist() == [True, True, False, False]


@pytest.mark.parametrize("text", ["", "1,2,3", "a,b,c,d", "5,0,4,1", "0,0,91,1", "nan,0,1,1"])
def test_a_bad_area_is_refused(text):
    with pytest.raises(BadQuery, match="south"):
        Area.parse(text)
