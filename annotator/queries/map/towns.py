"""Finding GeoNames' towns: by name, and for the labels of a view."""

import gzip
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np

from annotator.metadata.gazetteer import gazetteer, on_globe
from annotator.metadata.record import Address
from annotator.queries.map.areas import DECIMALS, Area, cells_of
from annotator.queries.search import languages
from annotator.wording import unaccented

# A town's other names count for less than its own, as some of them are hardly used.
OTHER_NAME_WEIGHT = 0.2
SAME_TOWN_KM = 3
# A name alone means a town only from this size: there are villages called Home and Beach.
KNOWN_POPULATION = 15_000
# A state's name alone means a town only if that has this share of the state's people.
SHARE_OF_STATE = 0.05
# Of several towns of one name, one is meant only if it is this many times as large as the next.
CLEAR_LEAD = 3
# A label needs this many people at zoom 0, and a third as many at each next.
WORLD_CITY, ALL_TOWNS_ZOOM = 10_000_000, 8
LABEL_PIXELS, MOST_LABELS, MOST_OFFERED = 128, 150, 8


@dataclass(frozen=True)
class Town:
    name: str
    # The state or province, and the country.
    region: str
    latitude: float
    longitude: float

    @property
    def full_name(self) -> str:
        return ", ".join(filter(None, (self.name, self.region)))

    def is_named(self, name: str) -> bool:
        return _key(name) == _key(self.name)


def _town(row: int, name: str = "") -> Town:
    towns = gazetteer()
    latitude, longitude = (round(float(part[row]), DECIMALS) for part in towns.position)
    return Town(name or towns.names[row], towns.regions[towns.region[row]], latitude, longitude)


def _key(name: str) -> str:
    return " ".join(re.findall(r"\w+", name.lower() if name.isascii() else unaccented(name)))


def _parts(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


class Index:
    """Every name of every town, in the order of their keys."""

    def __init__(self) -> None:
        from babel import Locale

        towns = gazetteer()
        others = list(_other_names())
        own = len(towns.population)
        names = [*towns.names.tolist(), *(name for _, name in others)]
        rows = np.array([*range(own), *(row for row, _ in others)], np.int32)
        weights = towns.population[rows] + 1
        weights[own:] *= OTHER_NAME_WEIGHT
        keys = list(map(_key, names))
        order = sorted(range(len(keys)), key=keys.__getitem__)
        self.keys, self.names = (
            np.array([texts[n] for n in order], np.dtypes.StringDType()) for texts in (keys, names)
        )
        self.rows, self.weights = rows[order], weights[order]

        english = Locale("en").territories
        # By region: the keys of its state, and of its country.
        self.states = [_key(region.rpartition(", ")[0]) for region in towns.regions]
        self.countries = [
            {_key(region.rpartition(", ")[2]), _key(english.get(code, code)), code.lower()}
            for region, code in zip(towns.regions, towns.country_codes, strict=True)
        ]
        self.all_countries = set[str]().union(*self.countries)
        people = np.bincount(towns.region, towns.population).tolist()
        # Of states that share a name, the largest counts.
        self.people_of_state = {
            key: count for count, key in sorted(zip(people, self.states, strict=True))
        }

    def between(self, first: str, last: str) -> list[int]:
        """The entries with these keys, weightiest first, and one for each town."""
        span = np.arange(bisect_left(self.keys, first), bisect_right(self.keys, last))
        span = span[np.argsort(-self.weights[span], kind="stable")]
        return list(span[np.sort(np.unique(self.rows[span], return_index=True)[1])].tolist())

    def region(self, entry: int) -> int:
        return int(gazetteer().region[self.rows[entry]])

    def town(self, entry: int) -> Town:
        return _town(self.rows[entry], self.names[entry])


def _other_names() -> Iterator[tuple[int, str]]:
    """Such as Ghent for Gent. Each line of the file has a city's position and then its names."""
    towns = gazetteer()
    text = gzip.decompress((files("annotator.metadata") / "town_names.tsv.gz").read_bytes())
    lines = [line.split("\t") for line in text.decode().split("\n")]
    points = on_globe(*np.array([line[:2] for line in lines], float).T)
    for point, (_, _, *names) in zip(points, lines, strict=True):
        near, _ = towns.within(SAME_TOWN_KM, point)
        by_key = {_key(name): name for name in names}
        if same := [row for row in near if _key(towns.names[row]) in by_key]:
            row = max(same, key=towns.population.__getitem__)
            del by_key[_key(towns.names[row])]
            yield from ((row, name) for name in by_key.values())


@cache
def _index() -> Index:
    return Index()


def _country(text: str) -> str:
    return _key(languages.countries().get(unaccented(text), text))


@lru_cache(maxsize=50_000)
def locate(place: str) -> Town | None:
    """The town in a text such as "Ghent" or "Old harbour, Ghent, Belgien", if it is clear which."""
    if not (parts := _parts(place)):
        return None
    index, keys, country = _index(), list(map(_key, parts)), _country(parts[-1])
    fitting = {}
    for number, key in reversed(list(enumerate(keys))):
        later = keys[number + 1 :]
        for entry in index.between(key, key):
            state, countries = (it[index.region(entry)] for it in (index.states, index.countries))
            weight = float(index.weights[entry])
            is_in_country = country in countries or keys[-1] in countries
            if later:
                fits = is_in_country or keys[-1] == state
            else:
                # "Florida" is not the town in Uruguay, but "Salzburg" is the city.
                least = max(KNOWN_POPULATION, SHARE_OF_STATE * index.people_of_state.get(key, 0))
                fits = weight >= least and (is_in_country or country not in index.all_countries)
            if fits:
                fitting[entry] = state in later, weight, entry
    if not fitting:
        return None
    (in_state, weight, entry), *others = sorted(fitting.values(), reverse=True)
    is_clear = in_state or not others or weight >= CLEAR_LEAD * others[0][1]
    return index.town(entry) if is_clear else None


def towns_starting(typed: str) -> list[Town]:
    """Those of that very name first. Text after a comma is the start of a state or country."""
    index = _index()
    key, *later = [*map(_key, _parts(typed))] or [""]
    if not key:
        return []
    found: dict[str, Town] = {}
    seen = set()
    for entry in (*index.between(key, key), *index.between(key, f"{key}\uffff")):
        row = int(index.rows[entry])
        region = f" {_key(gazetteer().regions[index.region(entry)])}"
        if row not in seen and all(f" {part}" in region for part in later):
            seen.add(row)
            town = index.town(entry)
            found.setdefault(town.full_name, town)
            if len(found) == MOST_OFFERED:
                break
    return list(found.values())


def towns_in(area: Area, zoom: int) -> list[Town]:
    """Few enough to label a view: the largest in each part of it, largest first."""
    towns = gazetteer()
    least = WORLD_CITY // 3**zoom if zoom < ALL_TOWNS_ZOOM else 0
    shown = area.holds(*towns.position) & (towns.population >= least)
    rows = towns.by_size.compress(shown.take(towns.by_size))
    if not len(rows):
        return []
    latitude, longitude = (part.take(rows) for part in towns.position)
    cells = cells_of(latitude, longitude, area.drawable_zoom(zoom), LABEL_PIXELS)
    first = np.full(cells.max() + 1, len(rows))
    np.minimum.at(first, cells, np.arange(len(rows)))
    return [_town(row) for row in rows[np.sort(first[first < len(rows)])[:MOST_LABELS]].tolist()]


def address_of(place: str) -> Address:
    """A place's name in IPTC's four parts."""
    index, parts = _index(), _parts(place)
    country = parts.pop() if parts and _country(parts[-1]) in index.all_countries else ""
    state = parts.pop() if len(parts) > 1 and _key(parts[-1]) in index.people_of_state else ""
    city = parts.pop() if parts and (country or state or locate(place)) else ""
    return Address(", ".join(parts), city, state, country)
