"""Pages and API calls on large libraries, against the same on 10,000 photos.

Every request differs from those before it, and keywords are drawn as often as they are used.
"""

import calendar
import random
import time
from collections.abc import Callable, Iterator
from typing import Any

from benchmarks.calling import API, PAGES, Caller
from benchmarks.figures import Figure, latencies, percentile, seconds
from benchmarks.libraries import POSTGRESQL, SQLITE, Memory, copy_of, made_installation
from benchmarks.originals import camera_files
from benchmarks.samples import captions

BASELINE, REQUESTS = 10_000, 60
FIRST_SEARCH = "a dog running along the shore"
Request = Callable[[int], Any]


def run(quick: bool) -> list[Figure]:
    figures: list[Figure] = []
    cases = [(SQLITE, BASELINE)] if quick else [(SQLITE, 100_000), (POSTGRESQL, 1_000_000)]
    for database, count in cases:
        with made_installation(BASELINE, database) as tagkin:
            site = Caller(tagkin)
            site.serve()
            site.get(f"{API}photos/", q=FIRST_SEARCH)
            small = measure(site, BASELINE)
        with copy_of(made_installation(count, database)) as tagkin:
            figures += at_size(Caller(tagkin), count, small, f"{count:,} on {database}")
    return figures


def at_size(
    site: Caller, count: int, small: dict[str, list[float]], where: str
) -> Iterator[Figure]:
    def restart() -> None:
        site.serve()
        site.get(f"{API}photos/", q=FIRST_SEARCH)

    yield Figure(
        f"restart until the first search answers, {where}", seconds(restart), "s", None, "10 s"
    )
    for name, times in measure(site, count).items():
        target = "200 ms" if "description" in name else "100 ms, and 0.33x"
        yield Figure(
            f"{name}, p95, {where}",
            percentile(times, 95),
            "ms",
            percentile(small[name], 95),
            target,
        )
    slowest = max(latencies(lambda keyword: review_round(site, keyword), keywords(site, 10)))
    yield Figure(
        f"new suggestions after review answers, worst of 10, {where}", slowest, "ms", None, "2 s"
    )
    site.wait_until_idle()
    yield from during_import(site, count, where)


def keywords(site: Caller, count: int, seed: int = 0) -> list[dict[str, Any]]:
    found, cursor = [], {}
    while cursor is not None:
        page = site.get(f"{API}keywords/", limit=500, **cursor)
        found += [keyword for keyword in page["results"] if keyword["given"]]
        cursor = page["next"] and {"cursor": page["next"]}
    return random.Random(seed).choices(found, [keyword["given"] for keyword in found], k=count)


def requests(site: Caller, count: int, seed: int) -> dict[str, Request]:
    words = keywords(site, 3 * REQUESTS + 3, seed)
    names = [word["term"] for word in words]
    photos = random.Random(seed).sample(range(1, count), 2 * REQUESTS + 2)
    sentences = captions()[seed * 200 :]

    def search(query: str) -> Any:
        return site.get(f"{PAGES}search/", q=query)

    def boolean(n: int) -> str:
        first, second, third = names[n :: REQUESTS + 1]
        return f"({first} OR {second}) -{third} date:{2003 + n % 10}..2022 rating:>=2 camera:canon"

    return {
        "timeline page": lambda n: site.get(PAGES),
        "timeline API, a month": lambda n: site.get(
            f"{API}photos/", month=f"{2002 + n % 23}-0{n % 9 + 1}"
        ),
        "keyword search page": lambda n: search(names[n]),
        "keyword search API": lambda n: site.get(f"{API}photos/", q=names[-n]),
        "boolean search with filters, page": lambda n: search(boolean(n)),
        "new description, page": lambda n: search(sentences[n]),
        "completion": lambda n: site.get(f"{PAGES}complete/", q=words[n]["name"][: n % 3 + 1]),
        "completion of a query": lambda n: site.get(
            f"{PAGES}complete/", q=f"{words[n]['name']} in k", **{"as": "query"}
        ),
        "phrase with a place and a date, page": lambda n: search(
            f"{words[n]['name']} or {words[-n]['name']} in Kyoto in summer {2003 + n % 20}"
        ),
        "plain date, page": lambda n: search(f"{calendar.month_name[n % 12 + 1]} {2003 + n % 20}"),
        "phrase that finds nothing, page": lambda n: search(f"{words[n]['name']} in Lyon 1990"),
        "new phrase with a description, page": lambda n: search(
            f"{sentences[100 + n].rstrip('.')} in Lyon in {2003 + n % 20}"
        ),
        "related keywords API": lambda n: site.get(f"{API}keywords/related/", q=names[n]),
        "photo page": lambda n: site.get(f"{PAGES}photos/{photos[n]}/"),
        "similar by meaning, API": lambda n: site.get(
            f"{API}photos/{photos[n]}/similar/", by="meaning"
        ),
        "similar by look, API": lambda n: site.get(f"{API}photos/{photos[-n]}/similar/", by="look"),
        "review page": lambda n: site.get(f"{PAGES}keywords/{words[n]['id']}/review/"),
        "review page of a search": lambda n: site.get(
            f"{PAGES}keywords/{words[n]['id']}/review/", q=f"date:{2003 + n % 20}"
        ),
        "shoot page of a search": lambda n: site.get(f"{PAGES}shoot/", q=names[n]),
        "shoot page of the whole library": lambda n: site.get(
            f"{PAGES}shoot/", at=f"{count - 100 * n}...."
        ),
    }


def measure(site: Caller, count: int, seed: int = 0, only: str = "") -> dict[str, list[float]]:
    timed = {}
    for name, request in requests(site, count, seed).items():
        if only in name:
            request(REQUESTS)
            timed[name] = latencies(request, range(REQUESTS))
    return timed


def review_round(site: Caller, keyword: dict[str, Any]) -> None:
    address = f"{API}keywords/{keyword['id']}/review/"
    asked = [question["photo_id"] for question in site.get(address)["questions"]]
    site.post(address, confirmed=asked[::2], rejected=asked[1::2])
    site.get(address)


def during_import(site: Caller, count: int, where: str) -> Iterator[Figure]:
    kinds = ("keyword search page", "boolean", "new description")
    idle = [measure(site, count, 1, kind) for kind in kinds]
    with Memory() as memory:
        site.post(f"{API}sources/", path=str(camera_files(440)))
        time.sleep(3)
        busy = [measure(site, count, 2, kind) for kind in kinds]
        assert site.get(f"{API}progress/")["busy"], "the import ended before the searches did"
        site.wait_until_idle()
    for calm, loaded in zip(idle, busy, strict=True):
        for name, times in loaded.items():
            work = f"{name} during an import, p95, {where}"
            yield Figure(work, percentile(times, 95), "ms", percentile(calm[name], 95), "0.33x")
    target = "4,000 MB" if count > 100_000 else "1,500 MB"
    yield Figure(
        f"memory (PSS) of all processes while importing, {where}",
        memory.peak_mb,
        "MB",
        None,
        target,
    )
