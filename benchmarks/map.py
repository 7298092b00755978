"""The map of a large library in which every photo has a position, half of them in one city."""

import random

from benchmarks.calling import PAGES, Caller
from benchmarks.figures import Figure, latencies, percentile
from benchmarks.libraries import POSTGRESQL, SQLITE, copy_of, made_installation

VIEWS = 30
SCATTER = """
from django.db.models import F
from annotator.models import Photo
north, east = (F("id") * step % 9973 / 9973.0 for step in (7, 1009))
Photo.objects.update(latitude=north * 110 - 45, longitude=east * 340 - 170)
Photo.objects.filter(slot__lt={half}).update(latitude=48.8 + north / 8, longitude=2.2 + east / 4)
"""
# The zoom, and the area that a large screen then shows.
SCREENS = {"the world": (3, (-50, -172, 70, 172)), "a city": (12, (48.75, 2.0, 48.97, 2.65))}


def run(quick: bool) -> list[Figure]:
    database, count = (SQLITE, 10_000) if quick else (POSTGRESQL, 1_000_000)
    with copy_of(made_installation(count, database)) as tagkin:
        tagkin.python(SCATTER.format(half=count // 2))
        site = Caller(tagkin)
        site.serve()
        site.get(f"{PAGES}map/")
        return [
            Figure(
                f"map of {screen}, {query or 'all photos'}, p95, {count:,} on {database}",
                percentile(panning(site, query, *SCREENS[screen]), 95),
                "ms",
                None,
                "100 ms",
            )
            for screen, query in (("the world", ""), ("a city", ""), ("the world", "rating:2+"))
        ]


def panning(site: Caller, query: str, zoom: int, area: tuple[float, ...]) -> list[float]:
    def view(seed: int) -> None:
        shift = random.Random(seed).uniform(-20, 20) / 2**zoom
        edges = (edge + shift for edge in area)
        site.get(f"{PAGES}map/markers/", q=query, area=",".join(map(str, edges)), zoom=zoom)

    return latencies(view, range(VIEWS))
