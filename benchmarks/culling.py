"""Stacks, marks and large selections, in a library of which two photos in five are in bursts."""

from collections.abc import Callable
from typing import Any

from benchmarks.browsing import FIRST_SEARCH
from benchmarks.calling import API, PAGES, Caller
from benchmarks.figures import Figure, latencies, percentile, seconds
from benchmarks.libraries import POSTGRESQL, SQLITE, copy_of, made_installation

REQUESTS = 30
# Of every twenty photos, the first eight become a burst of ten frames a second.
BURSTS = """
from django.db.models import F
from annotator.models import Photo
Photo.objects.update(taken_seconds=1_000_000_007 + F("slot") / 20 * 12_000 + F("slot") % 20 * 500)
Photo.objects.alias(frame=F("slot") % 20).filter(frame__lt=8).update(
    taken_seconds=F("taken_seconds") - F("slot") % 20 * 500, taken_millisecond=F("slot") % 20 * 100
)
"""
# Two in thirteen of the made photos.
SELECTION = "rating:5"


def run(quick: bool) -> list[Figure]:
    database, count = (SQLITE, 10_000) if quick else (POSTGRESQL, 1_000_000)
    with copy_of(made_installation(count, database)) as tagkin:
        tagkin.python(BURSTS)
        site = Caller(tagkin)
        site.serve()
        # Until the server has warmed up.
        site.get(f"{API}photos/", q=FIRST_SEARCH)
        site.wait_until_idle()
        outline = site.get(f"{PAGES}grid/")
        assert outline["length"] < 0.7 * outline["count"], "the bursts were not stacked"
        where = f"{count:,} on {database}"
        return [*culling(site, count, where), *selecting(site, where)]


def culling(site: Caller, count: int, where: str) -> list[Figure]:
    def photo(n: int) -> int:
        return 1 + n * (count // REQUESTS // 20 * 20)

    def pick(n: int) -> None:
        site.post(f"{API}batch/flag/", ids=[photo(n)], flag="picked")

    def timed(request: Callable[[int], Any]) -> list[float]:
        return latencies(request, range(REQUESTS))

    def timeline_after_a_mark(n: int) -> float:
        site.post(f"{API}batch/edit/", ids=[photo(n)], label="Red")
        return 1000 * seconds(lambda: site.get(PAGES))

    times = {
        "timeline page with stacks": timed(lambda n: site.get(PAGES)),
        "opening a stack": timed(
            lambda n: site.get(f"{PAGES}grid/", anchor=photo(n), open=photo(n))
        ),
        "a pick": timed(pick),
        "timeline page right after a mark": [timeline_after_a_mark(n) for n in range(REQUESTS)],
        "timeline page, only picks": timed(lambda n: site.get(PAGES, only="picked")),
        "timeline page, without rejects": timed(lambda n: site.get(PAGES, only="kept")),
        "comparison page": timed(
            lambda n: site.get(f"{PAGES}compare/", photos=f"{photo(n)},{photo(n) + 1}")
        ),
    }
    return [
        Figure(f"{name}, p95, {where}", percentile(taken, 95), "ms", None, "100 ms")
        for name, taken in times.items()
    ]


def selecting(site: Caller, where: str) -> list[Figure]:
    size = site.get(f"{API}photos/", q=SELECTION, limit=1)["count"]
    site.post(f"{API}batch/tag/", ids=[1], keywords=["Copied"])
    calls: dict[str, tuple[str, dict[str, Any]]] = {
        "what all photos share": ("shared", {"query": ""}),
        f"what {size:,} photos share": ("shared", {"query": SELECTION}),
        f"setting the creator of {size:,} photos": ("edit", {"query": SELECTION, "creator": "A"}),
        f"copying keywords to {size:,} photos": (
            "copy-keywords",
            {"query": SELECTION, "photo_id": 1},
        ),
    }

    def timed(path: str, fields: dict[str, Any]) -> float:
        return seconds(lambda: site.post(f"{API}batch/{path}/", **fields))

    return [Figure(f"{name}, {where}", timed(*call), "s") for name, call in calls.items()]
