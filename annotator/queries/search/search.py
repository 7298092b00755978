"""Answers the search box."""

import re
from difflib import get_close_matches
from functools import partial

import numpy as np

from annotator.models import Library, Photo
from annotator.queries.catalogue.catalogue import Catalogue, catalogue_of
from annotator.queries.search import filters, known
from annotator.queries.search.known import in_use
from annotator.queries.search.matching import Matcher
from annotator.queries.search.results import Counting, Order, Results
from annotator.queries.search.syntax import (
    ALIASES,
    FIELDS,
    MAX_LENGTH,
    And,
    BadQuery,
    Filter,
    Not,
    Or,
    Term,
    Words,
    conjuncts,
    parse,
    quote,
)
from annotator.queries.search.units import is_identifier, is_one_name
from annotator.wording import tidy

LIKE_A_FILTER = re.compile(r"(?<!\S)([a-zA-Z]{2,}):[^\s/]\S*")


def search(
    library: Library,
    query: str = "",
    *,
    order: Order | None = None,
    album_id: int | None = None,
    folder_ids: list[int] | None = None,
    weaker: bool = False,
    complete: bool = False,
    with_hidden: bool = False,
) -> Results:
    """The photos that match; all of them for an empty query. Raises BadQuery with a hint.

    `weaker` adds the matches that fall short of the usual cut-off. `complete` makes the count
    exact even when a description matches many thousands. Hidden photos are found only by
    `is:hidden` or `with_hidden`, and never by a viewer.
    """
    catalogue = catalogue_of(library)
    terms = terms_of(catalogue, query)
    states = {_state(term) for term in terms}

    if not (terms or with_hidden) and album_id is None and folder_ids is None:
        return Results.timeline(catalogue, order or Order.NEWEST)

    allowed = catalogue.live
    if with_hidden or states & {"trashed", "hidden"}:
        allowed = catalogue.in_state(
            Photo.State.TRASHED if "trashed" in states else Photo.State.LIVE
        )
        if not library.shows_hidden:
            allowed &= ~catalogue.columns["hidden"]
    if album_id is not None:
        allowed = allowed & filters.in_albums(catalogue, [album_id])
    if folder_ids is not None:
        allowed = allowed & filters.in_folders(catalogue, folder_ids)
    if not terms:
        return Results.of(catalogue, allowed, order or Order.NEWEST)

    counting = Counting(
        given=states.isdisjoint(filters.PREDICTED_ONLY),
        suggested=states.isdisjoint(filters.GIVEN_ONLY),
        weaker=weaker,
    )
    matcher = Matcher(catalogue, weaker, complete, counting.given, counting.suggested)
    ranked = any(map(matcher.ranks, terms))
    if ranked:
        modes = (*filters.GIVEN_ONLY, *filters.PREDICTED_ONLY)
        terms = [term for term in terms if _state(term) not in modes]
    scores = matcher.all_of(terms, allowed)
    slots = np.flatnonzero(scores > 0)
    order = order or (Order.RELEVANCE if ranked else Order.NEWEST)
    kept, notes = scores[slots] if ranked else None, sorted(matcher.notes)
    return Results(
        catalogue,
        slots,
        order,
        kept,
        matcher.exact,
        notes=notes,
        counting=counting,
        sought=matcher.sought,
    )


def terms_of(catalogue: Catalogue, query: str) -> list[Term]:
    """The terms that must all hold."""
    # A keyword or identifier is found as it is written, even if it looks like syntax.
    is_keyword = in_use(catalogue, catalogue.vocabulary.named(query))
    if is_keyword or (len(query) <= MAX_LENGTH and _is_whole_identifier(catalogue, query)):
        is_plain = all(quote(word) == word for word in query.split())
        return [Words(tidy(query), quoted=not is_plain)]
    terms = conjuncts(parse(query, partial(is_one_name, catalogue)))
    for term in terms:
        _check_filters(catalogue, term)
    return terms


def _is_whole_identifier(catalogue: Catalogue, query: str) -> bool:
    return bool(filters.identified(catalogue, query).any()) and is_identifier(catalogue, query)


def _check_filters(catalogue: Catalogue, term: Term) -> None:
    """Refuse what looks like a filter and is none, unless the library has it as text."""
    match term:
        case And(terms) | Or(terms):
            for inner in terms:
                _check_filters(catalogue, inner)
        case Not(inner):
            _check_filters(catalogue, inner)
        case Words(text, quoted=False):
            for found in LIKE_A_FILTER.finditer(text):
                if not catalogue.keyword_names.having(found[0]) and not (
                    known.folders_having(catalogue, found[0])
                    or filters.in_any_text(catalogue, found[0]).any()
                ):
                    raise BadQuery(_hint(found[1].lower()))


def _hint(name: str) -> str:
    if near := get_close_matches(name, [*FIELDS, *ALIASES], 1, 0.75):
        return f"There is no filter {name}:. Did you mean {near[0]}:?"
    listed = " ".join(f"{field}:" for field in sorted(FIELDS))
    return f"There is no filter {name}:. Use one of {listed} or put the words in quotes."


def _state(term: Term) -> str:
    return term.value.lower() if isinstance(term, Filter) and term.field == "is" else ""
