"""The places, cameras, albums and folders that start as typed, each with its number of photos."""

from collections import Counter
from itertools import islice

import numpy as np

from annotator.arrays import Mask
from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.search import filters, known
from annotator.queries.search.results import Order, Results
from annotator.wording import spellings, tokens, unaccented

Offers = list[tuple[str, int]]


def _counts(catalogue: Catalogue, category: str) -> list[int]:
    """By a name's number."""
    key = ("photos by", category)
    if key not in catalogue.memo:
        catalogue.memo[key] = np.bincount(catalogue.columns[category][catalogue.live]).tolist()
    counts: list[int] = catalogue.memo[key]
    return counts


def _tally(catalogue: Catalogue, category: str, numbers: list[int] | range) -> Counter[str]:
    """A place counts for its town, its region and its country."""
    names, counts = catalogue.categories[category], _counts(catalogue, category)
    found: Counter[str] = Counter()
    for number in numbers:
        if number < len(counts) and counts[number] and (name := names[number]):
            for part in dict.fromkeys(name.split(", ")) if category == "place" else [name]:
                found[part] += counts[number]
    return found


def commonest(catalogue: Catalogue, category: str) -> Offers:
    key = ("commonest", category)
    if key not in catalogue.memo:
        every = range(len(catalogue.categories[category]))
        catalogue.memo[key] = _tally(catalogue, category, every).most_common()
    found: Offers = catalogue.memo[key]
    return found


def _starts(name: str, typed: str) -> bool:
    return any(
        start.rstrip() in spelt
        for start in spellings(tokens(typed))
        for spelt in spellings(tokens(name))
    )


def of_category(catalogue: Catalogue, category: str, typed: str, limit: int) -> Offers:
    if not typed.strip():
        return commonest(catalogue, category)[:limit]
    tally = _tally(catalogue, category, catalogue.categories[category].starting(typed))
    return list(islice((one for one in tally.most_common() if _starts(one[0], typed)), limit))


def identifiers(catalogue: Catalogue, typed: str, limit: int) -> Offers:
    shown = (slot for slot in catalogue.identifiers.starting(typed) if catalogue.live[slot])
    photos = catalogue.library.photos.filter(slot__in=list(islice(shown, limit)))
    marks = sorted(set(photos.values_list("identifier", flat=True)))
    return [(mark, _live(catalogue, filters.identified(catalogue, mark))) for mark in marks]


def albums(catalogue: Catalogue, typed: str, limit: int) -> Offers:
    names, ids = known.albums(catalogue)
    numbers = names.starting(typed) if typed.strip() else list(ids)
    return [
        (names[number], _live(catalogue, filters.in_albums(catalogue, ids[number])))
        for number in numbers[:limit]
    ]


def folders(catalogue: Catalogue, typed: str, limit: int) -> Offers:
    """After "2019/", the folders inside those named 2019."""
    index = catalogue.folder_names
    above, _, start = typed.rpartition("/")
    numbers = index.names.starting(start) if start.strip() else list(range(len(index.names)))
    if above:
        inside = set(filters.folders_named(catalogue, above))
        parent = above.rpartition("/")[2]
        names = {
            f"{above}/{index.levels[pk][depth]}"
            for pk, depth in index.holding(numbers)
            if pk in inside and depth and known.alike(index.levels[pk][depth - 1], parent)
        }
        chosen = sorted(names, key=unaccented)[:limit]
    else:
        telling = (index.names[n] for n in numbers if known.telling_folders(catalogue, [n]))
        chosen = sorted(islice(telling, limit), key=unaccented)
    found = [
        (name, _live(catalogue, filters.matching(catalogue, "folder", name))) for name in chosen
    ]
    return [(name, count) for name, count in found if count]


def years(catalogue: Catalogue) -> list[str]:
    """Those with photos, the latest first."""
    months = Results.timeline(catalogue, Order.NEWEST).months()
    return list(dict.fromkeys(str(month.year) for month, _ in months))


def _live(catalogue: Catalogue, photos: Mask) -> int:
    return int(np.count_nonzero(photos & catalogue.live))
