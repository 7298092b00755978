"""The search box's filters, each as a mask over the catalogue."""

import re
from collections.abc import Callable, Iterable

import numpy as np

from annotator.arrays import Mask
from annotator.models import Photo
from annotator.models.photo_fields import CATEGORIES, REJECTED
from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.map import positions
from annotator.queries.search import known, vague_dates
from annotator.queries.search.dates import period_of
from annotator.queries.search.syntax import BadQuery
from annotator.wording import tokens

# These choose which kind of match counts, so the search itself reads them.
GIVEN_ONLY = ("given",)
PREDICTED_ONLY = ("predicted", "suggested")
UNBOUNDED = 1 << 60
# Width over height in percent. Phones' screens and wide photos stay below 2.2 to 1.
PANORAMA, SQUARE = 220, range(98, 103)


def _raw(catalogue: Catalogue) -> Mask:
    return catalogue.mask(catalogue.folders.slots[catalogue.folders.values > 0])


def _shaped(least: int, stop: int) -> Callable[[Catalogue], Mask]:
    return lambda catalogue: (
        (catalogue.columns["aspect"] >= least) & (catalogue.columns["aspect"] < stop)
    )


def _flagged(column: str) -> Callable[[Catalogue], Mask]:
    return lambda catalogue: catalogue.columns[column]


def _suggested(catalogue: Catalogue) -> Mask:
    found = np.zeros(catalogue.size, bool)
    for keyword_id in catalogue.predicted.keys() & catalogue.vocabulary.live.keys():
        found[catalogue.suggested(keyword_id)["slot"]] = True
    return found


# What `is:` takes, with the filter panel's label for those that it offers as kinds.
STATES: dict[str, tuple[str, Callable[[Catalogue], Mask]]] = {
    "favourite": ("Favourites", _flagged("favourite")),
    "picked": ("Picks", _flagged("picked")),
    "rejected": ("", lambda catalogue: catalogue.columns["stars"] == REJECTED),
    "video": ("Videos", _flagged("is_video")),
    "live": ("Live Photos", _flagged("has_motion")),
    "photo": ("", lambda catalogue: ~catalogue.columns["is_video"]),
    "raw": ("RAW", _raw),
    "panorama": ("Panoramas", _shaped(PANORAMA, np.iinfo(np.int16).max)),
    "landscape": ("Landscape format", _shaped(SQUARE.stop, np.iinfo(np.int16).max)),
    "portrait": ("Portrait format", _shaped(0, SQUARE.start)),
    "square": ("Square", _shaped(SQUARE.start, SQUARE.stop)),
    "text": ("With text", lambda catalogue: catalogue.photo_texts.present(catalogue.size)),
    "untagged": ("Without keywords", lambda catalogue: ~catalogue.tagged),
    "tagged": ("", lambda catalogue: catalogue.tagged),
    "given": ("", lambda catalogue: catalogue.tagged),
    "suggested": ("", _suggested),
    "undated": ("Without a date", _flagged("taken_is_guess")),
    "hidden": ("", _flagged("hidden")),
    "unplaced": ("Not on the map", positions.unplaced),
    "offline": ("", _flagged("offline")),
    "damaged": ("", _flagged("damaged")),
    "trashed": ("", lambda catalogue: catalogue.in_state(Photo.State.TRASHED)),
}
STATE_ALIASES = {
    "motion": "live",
    "favorite": "favourite",
    "predicted": "suggested",
    **dict.fromkeys(("pick", "flagged"), "picked"),
    "reject": "rejected",
}


def matching(catalogue: Catalogue, name: str, value: str) -> Mask:
    if name in CATEGORIES:
        names = catalogue.categories[name]
        numbers = names.starting(value)
        if name == "place":
            numbers += names.having(known.in_english(catalogue, value))
        return in_category(catalogue, name, numbers)
    if name == "text":
        return in_any_text(catalogue, value)
    if name in ("caption", "name"):
        return in_texts(catalogue, value)
    if name == "identifier":
        return catalogue.identifiers.containing(value, catalogue.size)
    if name == "area":
        return positions.in_area(catalogue, value)
    if name == "folder":
        return in_folders(catalogue, folders_named(catalogue, value))
    if name == "album":
        return in_albums(catalogue, _albums_named(catalogue, value))
    if name == "is":
        state = STATE_ALIASES.get(value.lower(), value.lower())
        if state not in STATES:
            *others, last = STATES
            raise BadQuery(f"is: takes {', '.join(others)} or {last}.")
        return STATES[state][1](catalogue)
    if name != "rating" and re.search(r"[^\W\d]", value):
        words = value.split() if name == "date" else [name, *value.split()]
        if period := period_of(words):
            return period.photos(catalogue)
    low, high = bounds(name, value)
    values = catalogue.columns["stars" if name == "rating" else "taken_seconds"]
    found: Mask = (values >= low) & (values < high)
    if name != "rating":
        vague_dates.refine(catalogue, found, lambda start, stop: (start >= low) & (stop <= high))
    return found


def bounds(name: str, value: str) -> tuple[int, int]:
    """The half-open range of stars or seconds that a rating or date filter means."""
    if name == "rating":
        return _range(name, value)
    return _range("date", {"before": "<", "after": ">"}.get(name, "") + value)


def in_texts(catalogue: Catalogue, phrase: str, exactly: bool = False) -> Mask:
    found = catalogue.file_names.containing(phrase, catalogue.size, exactly)
    found |= catalogue.identifiers.containing(phrase, catalogue.size, exactly)
    return found | catalogue.captions.containing(phrase, catalogue.size, exactly)


def identified(catalogue: Catalogue, phrase: str) -> Mask:
    """The photos whose whole identifier this is, whatever stands between its parts."""
    return catalogue.identifiers.being(phrase, catalogue.size)


def in_any_text(catalogue: Catalogue, phrase: str) -> Mask:
    """Also that in the picture."""
    return in_texts(catalogue, phrase) | catalogue.photo_texts.containing(phrase, catalogue.size)


def in_category(catalogue: Catalogue, name: str, numbers: list[int]) -> Mask:
    if not numbers:
        return np.zeros(catalogue.size, bool)
    wanted = np.zeros(len(catalogue.categories[name]), bool)
    wanted[numbers] = True
    return wanted.take(catalogue.columns[name])


def in_folders(catalogue: Catalogue, folder_ids: Iterable[int]) -> Mask:
    return catalogue.mask(catalogue.folders.slots_of_any(folder_ids))


def in_albums(catalogue: Catalogue, album_ids: Iterable[int]) -> Mask:
    return catalogue.mask(catalogue.albums.slots_of_any(album_ids))


def _albums_named(catalogue: Catalogue, value: str) -> list[int]:
    names, ids = known.albums(catalogue)
    exact = [number for number in ids if known.same(names[number], value)]
    if not (numbers := exact or names.named(value) or names.having(value)):
        raise BadQuery(f'There is no album "{value}". Put a name with spaces in quotes.')
    return [pk for number in numbers for pk in ids[number]]


def folders_named(catalogue: Catalogue, value: str) -> list[int]:
    """Those whose path has these whole names in a row, which takes in their subfolders.

    If there are none, those with the words in a name.
    """
    folders, wanted = catalogue.folder_names, value.strip("/").split("/")
    if wanted == [""]:
        return list(folders.levels)
    # A name may have no words at all, such as "__".
    has_words = tokens(wanted[-1]).strip()
    numbers = folders.names.named(wanted[-1]) if has_words else range(len(folders.names))
    for same in (known.same, known.alike):
        last = [number for number in numbers if same(folders.names[number], wanted[-1])]
        found = [
            pk
            for pk, depth in folders.holding(last)
            for above in [folders.levels[pk][:depth][::-1]]
            if len(above) >= len(wanted) - 1 and all(map(same, above, wanted[-2::-1]))
        ]
        if found:
            return found
    return [pk for pk, _ in folders.holding(folders.names.having(value))]


def _range(name: str, value: str) -> tuple[int, int]:
    """The half-open range meant by X, X..Y, X.., ..Y, X+, >X, >=X, <X or <=X."""
    span = _stars if name == "rating" else _period
    value = value.removesuffix("+") + ".." if value.endswith("+") else value
    if ".." in value and value != "..":
        first, _, last = value.partition("..")
        low, high = span(first)[0] if first else -UNBOUNDED, span(last)[1] if last else UNBOUNDED
        if low >= high:
            raise BadQuery(f"{name}:{value} is backwards. Put the lower end first.")
        return low, high
    bare = value.lstrip("<>=")
    start, end = span(bare)
    ranges = {
        ">": (end, UNBOUNDED),
        ">=": (start, UNBOUNDED),
        "<": (-UNBOUNDED, start),
        "<=": (-UNBOUNDED, end),
        "=": (start, end),
        "": (start, end),
    }
    comparison = value.removesuffix(bare)
    if comparison not in ranges:
        raise BadQuery(f"{name}: compares with >, >=, < or <=.")
    return ranges[comparison]


def _stars(text: str) -> tuple[int, int]:
    if not re.fullmatch("[0-5]|-1", text):
        raise BadQuery("rating: takes 0 to 5, as in rating:5, rating:>=3 or rating:2..4.")
    return int(text), int(text) + 1


def _period(text: str) -> tuple[int, int]:
    """A year, month or day, in wall-clock seconds."""
    try:
        if not re.fullmatch(r"[0-9]{4}([-/.][0-9]{1,2}){0,2}", text):
            raise ValueError
        start = np.datetime64("-".join(part.zfill(2) for part in re.split("[-/.]", text)))
    except ValueError:
        raise BadQuery(
            "Write dates year first: date:2019, date:2019-05, date:2019-05-31 or date:2018..2020."
        ) from None
    low, high = np.array([start, start + 1]).astype("M8[s]").astype(np.int64)
    return int(low), int(high)
