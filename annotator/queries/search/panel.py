"""The filter panel: it shows a query's filters as fields, and writes them back."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.search import filters, offers
from annotator.queries.search.search import terms_of
from annotator.queries.search.syntax import BadQuery, Filter, Term, joined

RATINGS = {
    **{f"{stars}+": f"{'★' * stars} or more" for stars in range(1, 5)},
    "5": "★★★★★",
    "0": "Unrated",
    "-1": "Rejected",
}
KINDS = {state: label for state, (label, _) in filters.STATES.items() if label}
# The panel's fields, but for the dates, and the filter that each stands for.
NAMED = ("place", "camera", "creator", "identifier")
FILTERS = {**{name: name for name in NAMED}, "rating": "rating", "kind": "is"}
FIELDS = ("from", "to", *FILTERS)
MOST_CHOICES = 200


@dataclass(frozen=True)
class Panel:
    # The query without the filters that the fields show.
    rest: str
    values: dict[str, str]
    places: list[str]
    cameras: list[str]
    creators: list[str]
    has_identifiers: bool
    ratings: dict[str, str] = field(default_factory=lambda: RATINGS)
    kinds: dict[str, str] = field(default_factory=lambda: KINDS)


def panel_of(catalogue: Catalogue, query: str) -> Panel:
    values: dict[str, str] = {}
    rest = []
    for term in terms_of(catalogue, query):
        shown = _shown(term)
        if shown and values.keys().isdisjoint(shown):
            values |= shown
        else:
            rest.append(term)
    places, cameras, creators = (
        [name for name, _ in offers.commonest(catalogue, category)[:MOST_CHOICES]]
        for category in ("place", "camera", "creator")
    )
    if "camera" in values and values["camera"] not in cameras:
        cameras.append(values["camera"])
    return Panel(
        joined(rest), values, places, sorted(cameras), creators, bool(catalogue.identifiers.blocks)
    )


def _shown(term: Term) -> dict[str, str]:
    """The fields that can hold the term."""
    match term:
        case Filter(name, value) if name in NAMED:
            return {name: value}
        case Filter("rating", value) if value in RATINGS:
            return {"rating": value}
        case Filter("is", "rejected"):
            return {"rating": "-1"}
        case Filter("is", value) if value in KINDS:
            return {"kind": value}
        case Filter("date" | "before" | "after" as name, value):
            try:
                low, high = filters.bounds(name, value)
            except BadQuery:
                # Such as date:July, which is no one stretch of time.
                return {}
            return {
                end: str(np.datetime64(seconds, "s").astype("M8[D]"))
                for end, seconds in (("from", low), ("to", high - 1))
                if abs(seconds) < filters.UNBOUNDED - 1
            }
    return {}


def with_filters(catalogue: Catalogue, query: str, given: Mapping[str, str]) -> str:
    """The query, narrowed by the panel's fields."""
    values = {name: given.get(name, "").strip() for name in FIELDS}
    terms = terms_of(catalogue, query)
    first, last = values["from"], values["to"]
    if first or last:
        first, last = sorted((first, last)) if first and last else (first, last)
        terms.append(Filter("date", first if first == last else f"{first}..{last}"))
    terms += [Filter(name, values[key]) for key, name in FILTERS.items() if values[key]]
    return joined(terms)
