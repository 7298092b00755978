"""The search box's filters, each as a mask over the catalogue."""

import re
from collections.abc import Iterable

import numpy as np

from annotator.arrays import Mask
from annotator.models import Photo
from annotator.models.paths import printable
from annotator.models.photo_fields import CATEGORIES
from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.catalogue.postings import Postings
from annotator.queries.search.syntax import BadQuery
from annotator.wording import fold

# These choose which kind of match counts, so the search itself reads them.
GIVEN_ONLY = ("given",)
PREDICTED_ONLY = ("predicted", "suggested")
STATES = "given, predicted, tagged, untagged, favourite, offline, damaged or trashed"
UNBOUNDED = 1 << 60


def matching(catalogue: Catalogue, name: str, value: str) -> Mask:
    columns = catalogue.columns
    if name in CATEGORIES:
        return in_category(catalogue, name, value, whole_words=False)
    if name in ("text", "caption", "name"):
        return in_texts(catalogue, value)
    if name == "folder":
        return in_folders(catalogue, _folders_named(catalogue, value))
    if name == "album":
        albums = catalogue.library.albums.values_list("id", "name")
        found = [pk for pk, album in albums if fold(album) == fold(value)]
        if not found:
            raise BadQuery(f'There is no album "{value}". Put a name with spaces in quotes.')
        return _in_any(catalogue, catalogue.albums, found)
    if name == "is":
        return _in_state(catalogue, value.lower())
    if name == "rating":
        low, high = _range(name, value)
        values = columns["stars"]
    else:
        low, high = _range("date", {"before": "<", "after": ">"}.get(name, "") + value)
        values = columns["taken_seconds"]
    return (values >= low) & (values < high)


def in_texts(catalogue: Catalogue, phrase: str) -> Mask:
    found = catalogue.file_names.containing(phrase, catalogue.size)
    return found | catalogue.captions.containing(phrase, catalogue.size)


def in_category(catalogue: Catalogue, name: str, phrase: str, whole_words: bool) -> Mask:
    names = catalogue.categories[name]
    numbers = names.having(phrase) if whole_words else names.starting(phrase)
    wanted = np.zeros(len(names), bool)
    wanted[numbers] = True
    return wanted.take(catalogue.columns[name]) if wanted.any() else np.zeros(catalogue.size, bool)


def in_folders(catalogue: Catalogue, folder_ids: Iterable[int]) -> Mask:
    return _in_any(catalogue, catalogue.folders, folder_ids)


def _in_any(catalogue: Catalogue, postings: Postings, keys: Iterable[int]) -> Mask:
    slots = [postings.slots_of(key) for key in keys]
    return catalogue.mask(np.concatenate([np.empty(0, np.int32), *slots]))


def _folders_named(catalogue: Catalogue, value: str) -> list[int]:
    """Folders whose path has these whole names in a row, which takes in their subfolders."""
    if "folder paths" not in catalogue.memo:
        rows = catalogue.library.folders.values_list("id", "path")
        catalogue.memo["folder paths"] = [(pk, fold(printable(path)) + "/") for pk, path in rows]
    wanted = f"/{fold(value).strip('/')}/"
    return [pk for pk, path in catalogue.memo["folder paths"] if wanted in path]


def _in_state(catalogue: Catalogue, state: str) -> Mask:
    state = {"favorite": "favourite"}.get(state, state)
    if state in ("favourite", "offline", "damaged"):
        return catalogue.columns[state]
    if state in ("tagged", *GIVEN_ONLY):
        return catalogue.tagged
    if state == "untagged":
        return ~catalogue.tagged
    if state == "trashed":
        return catalogue.in_state(Photo.State.TRASHED)
    if state in PREDICTED_ONLY:
        found = np.zeros(catalogue.size, bool)
        for keyword_id in catalogue.vocabulary.live:
            found[catalogue.suggested(keyword_id)["slot"]] = True
        return found
    raise BadQuery(f"is: takes {STATES}.")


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
