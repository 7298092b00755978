"""Photos that have some words in their text, place, camera, credits, album or folder."""

from collections.abc import Callable, Iterator
from functools import partial

from annotator.arrays import Mask
from annotator.models.photo_fields import CATEGORIES, CREDITS
from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.catalogue.names import Names
from annotator.queries.search import filters, known

# Names, the words to look for in them, and what gives the photos of the names with some numbers.
Source = tuple[Names, str, Callable[[list[int]], Mask]]


def mentioning(catalogue: Catalogue, phrase: str, collections: bool) -> tuple[Mask, Mask]:
    """Those with the phrase in any spelling, and those with it as typed.

    Albums and folders count only with `collections`.
    """
    found = exact = filters.in_texts(catalogue, phrase)
    texts = (catalogue.file_names, catalogue.captions, catalogue.identifiers)
    if any(text.has_other_spellings(phrase) for text in texts):
        exact = filters.in_texts(catalogue, phrase, exactly=True)
    for names, wanted, photos in _sources(catalogue, phrase, collections):
        if numbers := names.having(wanted):
            as_typed = [number for number in numbers if known.has_exactly(names[number], wanted)]
            matches = photos(numbers)
            found = found | matches
            exact = exact | (matches if as_typed == numbers else photos(as_typed))
    return found, exact


def is_creator(catalogue: Catalogue, phrase: str) -> bool:
    return _is_credit(catalogue, "creator", phrase)


def _is_credit(catalogue: Catalogue, field: str, phrase: str) -> bool:
    """Ben Fox may have taken every photo. "Fox" must not find them, nor a keyword "Ben Fox"."""
    if not (names := catalogue.categories[field]).having(phrase):
        return False
    if known.keywords_named(catalogue, phrase) or known.keywords_having(catalogue, phrase):
        return False
    return bool(names.named(phrase)) or not all(map(known.is_everyday, phrase.split()))


def _sources(catalogue: Catalogue, phrase: str, collections: bool) -> Iterator[Source]:
    for name in CATEGORIES:
        if name in CREDITS and not _is_credit(catalogue, name, phrase):
            continue
        wanted = known.in_english(catalogue, phrase) if name == "place" else phrase
        yield catalogue.categories[name], wanted, partial(filters.in_category, catalogue, name)
    if collections:
        albums, ids = known.albums(catalogue)

        def in_albums(numbers: list[int]) -> Mask:
            return filters.in_albums(catalogue, (pk for number in numbers for pk in ids[number]))

        def in_folders(numbers: list[int]) -> Mask:
            return filters.in_folders(catalogue, known.telling_folders(catalogue, numbers))

        yield albums, phrase, in_albums
        yield catalogue.folder_names.names, phrase, in_folders
