"""A list of 30,000 keywords in a large library, and the pages that export from one."""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from annotator.metadata.vocabulary_text import ListEntry, written
from benchmarks.browsing import Request, keywords
from benchmarks.calling import API, PAGES, Caller
from benchmarks.figures import Figure, latencies, percentile, seconds
from benchmarks.libraries import POSTGRESQL, SQLITE, copy_of, made_installation

REQUESTS = 20
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def made_list() -> list[ListEntry]:
    """10 by 30 by 100 made-up names. Half have a synonym, which three of them share."""
    rng = random.Random(0)

    def name() -> str:
        return " ".join("".join(rng.choices(SYLLABLES, k=3)) for _ in range(2))

    def below(above: tuple[str, ...], counts: list[int]) -> Iterator[ListEntry]:
        for _ in range(counts[0] if counts else 0):
            levels, synonyms = (*above, name()), rng.sample(shared, rng.randrange(2))
            yield ListEntry(levels, tuple(synonyms), exported=bool(above))
            yield from below(levels, counts[1:])

    shared = [name() for _ in range(5000)]
    return list(below((), [10, 30, 100]))


def run(quick: bool) -> list[Figure]:
    figures: list[Figure] = []
    cases = [(SQLITE, 10_000)] if quick else [(SQLITE, 100_000), (POSTGRESQL, 1_000_000)]
    for database, count in cases:
        with copy_of(made_installation(count, database)) as tagkin:
            figures += at_size(Caller(tagkin), f"{count:,} on {database}")
    return figures


def at_size(site: Caller, where: str) -> Iterator[Figure]:
    site.serve()
    entries = made_list()
    asked = requests(site, entries)
    without = measure(asked)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "list.txt")
        path.write_text(written(entries))
        for case in ("importing the list", "importing it again"):
            taken = seconds(lambda: site.tagkin.run("vocabulary", "import", str(path)))
            yield Figure(f"{case}, {where}", taken, "s")
    site.wait_until_idle()
    for name, p95 in measure(asked).items():
        yield Figure(f"{name}, p95 with the list, {where}", p95, "ms", without[name], "100 ms")


def requests(site: Caller, entries: list[ListEntry]) -> dict[str, Request]:
    used = [word["term"] for word in keywords(site, REQUESTS + 1)]
    names = [entry.levels[-1] for entry in random.Random(1).sample(entries, REQUESTS + 1)]
    return {
        "keywords page": lambda n: site.get(f"{PAGES}keywords/"),
        "keywords page, filtered": lambda n: site.get(f"{PAGES}keywords/", filter=names[n][:4]),
        "keyword tree": lambda n: site.get(f"{PAGES}keywords/", view="tree", page=n + 1),
        "keyword list page": lambda n: site.get(f"{PAGES}keywords/list/"),
        "completion": lambda n: site.get(f"{PAGES}complete/", q=names[n][: n % 3 + 1]),
        "keyword search page": lambda n: site.get(f"{PAGES}search/", q=used[n]),
        "related keywords API": lambda n: site.get(f"{API}keywords/related/", q=used[n]),
        "export page of a search": lambda n: site.get(f"{PAGES}export/", q=used[n]),
        "export page of a selection": lambda n: site.get(f"{PAGES}export/", photos=f"1-{n + 500}"),
    }


def measure(asked: dict[str, Request]) -> dict[str, float]:
    for request in asked.values():
        request(REQUESTS)
    return {name: percentile(latencies(one, range(REQUESTS)), 95) for name, one in asked.items()}
