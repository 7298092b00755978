"""Narrowing any list by what culling left on its photos: flags, stars and colour labels."""

from dataclasses import dataclass

import numpy as np

from annotator.arrays import Mask
from annotator.errors import Refused
from annotator.models.photo_fields import REJECTED
from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.search.filters import in_category
from annotator.queries.search.results import Results

# As Lightroom, digiKam and darktable write them.
COLOURS = ("Red", "Yellow", "Green", "Blue", "Purple")
FLAGS = {
    "picked": "Picks",
    "unflagged": "Unflagged",
    "kept": "Not rejected",
    "rejected": "Rejects",
}
STARS = {"0": "Unrated", **{str(stars): f"{stars}★ or more" for stars in range(1, 5)}, "5": "5★"}
LABELS = {**{colour.lower(): colour for colour in COLOURS}, "unlabelled": "No label"}
GROUPS = {"Flag": FLAGS, "Stars": STARS, "Label": LABELS}


@dataclass(frozen=True)
class Choice:
    name: str
    words: str
    is_on: bool
    # What `only` becomes when it is chosen: it takes the place of others of its group.
    only: str


def _names(only: str) -> list[str]:
    return list(dict.fromkeys(filter(None, only.split(","))))


def choices(only: str) -> dict[str, list[Choice]]:
    chosen = _names(only)

    def choice(name: str, group: dict[str, str]) -> Choice:
        others = [one for one in chosen if one not in group]
        is_on = name in chosen
        return Choice(name, group[name], is_on, ",".join(others if is_on else [*others, name]))

    return {heading: [choice(name, group) for name in group] for heading, group in GROUPS.items()}


def _marked(catalogue: Catalogue, name: str) -> Mask:
    picked, stars = catalogue.columns["picked"], catalogue.columns["stars"]
    if name in LABELS:
        wanted = "" if name == "unlabelled" else name
        texts = catalogue.categories["label"].texts()
        numbers = [number for number, text in enumerate(texts) if text.lower() == wanted]
        return in_category(catalogue, "label", numbers)
    if name in STARS:
        return np.asarray(stars == 0 if name == "0" else stars >= int(name))
    kept = stars != REJECTED
    flags = {"picked": picked, "unflagged": kept & ~picked, "kept": kept, "rejected": ~kept}
    if name not in flags:
        raise Refused(f"A list can be narrowed to {', '.join([*FLAGS, *STARS, *LABELS])}.")
    return np.asarray(flags[name])


def narrowed(results: Results, only: str, keeping: int | None = None) -> Results:
    """`only` is names from GROUPS with commas between, and all must hold but for one slot."""
    masks = [_marked(results.catalogue, name) for name in _names(only)]
    if not masks:
        return results
    passing = np.logical_and.reduce(masks)[results.slots]
    return results.at(passing if keeping is None else passing | (results.slots == keeping))
