"""Corrects a near miss of one of the library's own words."""

import re

from rapidfuzz import process
from rapidfuzz.distance import OSA

from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.search import filters, known
from annotator.queries.search.dates import period_of
from annotator.queries.search.syntax import ALIASES, FIELDS
from annotator.queries.search.units import is_one_name
from annotator.wording import unaccented

# A shorter word is one slip away from too many others. From LONG letters, two slips are allowed.
WORD = re.compile(r"\b[^\W\d_]{4,}\b(?!:)")
LONG = 8
MOST_WORDS, SENTENCE = 8, 4


def corrected(catalogue: Catalogue, query: str, found_nothing: bool) -> str | None:
    """The query with its misspelt words put right, if it has any."""
    words = WORD.findall(query)
    # A sentence that finds nothing is no sign that its real words are slips.
    doubts_all = found_nothing and len(words) < SENTENCE
    suspects = [word for word in words if _is_suspect(word, doubts_all)]
    better = {
        word: nearest
        for word in suspects[:MOST_WORDS]
        if (nearest := _nearest(catalogue, word))
        and not is_one_name(catalogue, word)
        and not filters.in_any_text(catalogue, word).any()
    }
    return WORD.sub(lambda word: better.get(word[0], word[0]), query) if better else None


def _is_suspect(word: str, doubts_all: bool) -> bool:
    if word.lower() in (*FIELDS, *ALIASES, *filters.STATES, *filters.STATE_ALIASES):
        return False
    return not period_of([word]) and (doubts_all or not known.is_listed(word))


def _nearest(catalogue: Catalogue, word: str) -> str | None:
    sources = (
        catalogue.keyword_names,
        catalogue.categories["place"],
        known.albums(catalogue)[0],
        catalogue.folder_names.names,
        catalogue.categories["camera"],
    )
    # The filters that show whether any photo in sight has such a name.
    fields = ("", "place", "", "folder", "camera")
    slips = 2 if len(word) >= LONG else 1
    near = [
        (distance, order, candidate)
        for order, names in enumerate(sources)
        for candidate, distance, _ in process.extract(
            unaccented(word), names.words(), scorer=OSA.distance, score_cutoff=slips
        )
    ]
    for _, order, candidate in sorted(near):
        if (
            fields[order]
            and not catalogue.live[filters.matching(catalogue, fields[order], candidate)].any()
        ):
            continue
        # The index keeps the names of deleted keywords, and of folders above the library.
        if is_one_name(catalogue, candidate):
            name = sources[order][sources[order].having(candidate)[0]]
            spelt = (one for one in re.findall(r"[^\W\d_]+", name) if known.alike(one, candidate))
            return next(spelt, candidate)
    return None
