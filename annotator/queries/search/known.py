"""What a library knows by some words: keywords, places, albums and folders, in any spelling."""

import re
from collections.abc import Iterable

from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.catalogue.folder_names import Levels, levels_of
from annotator.queries.catalogue.idle import is_idle
from annotator.queries.catalogue.names import Names
from annotator.queries.catalogue.vocabulary import LEVEL_SEPARATOR, Word
from annotator.queries.search import languages
from annotator.queries.tagger import encoder
from annotator.wording import fold, spellings, tokens

# "Paris" comes three times as early in the tokenizer's list as "paris"; "Lake" only 1.6 times.
NAME_RATIO = 2


def is_everyday(word: str) -> bool:
    """Whether it is an ordinary word, as "nice" is, and not mainly a name, as "Paris" is.

    Without the encoder, which knows that, no word can be part of a description.
    """
    if not encoder.is_ready():
        return False
    if word.isdigit():
        return True
    small, capital = (encoder.encoder().rarity(form) for form in (word.lower(), word.title()))
    return small is not None and (capital is None or small < NAME_RATIO * capital)


def is_listed(word: str) -> bool:
    """Whether the encoder knows it as one word, which it does not of a misspelt one."""
    forms = (word.lower(), word.title())
    return encoder.is_ready() and any(encoder.encoder().rarity(form) for form in forms)


def same(one: str, other: str) -> bool:
    return fold(one) == fold(other)


def alike(one: str, other: str) -> bool:
    return not spellings(fold(one)).isdisjoint(spellings(fold(other)))


def has_exactly(name: str, phrase: str) -> bool:
    return tokens(phrase) in tokens(name)


def _keywords(catalogue: Catalogue, names: Iterable[str]) -> list[Word]:
    return list(
        {word.id: word for name in names for word in catalogue.vocabulary.named(name)}.values()
    )


def in_use(catalogue: Catalogue, words: list[Word]) -> list[Word]:
    """A list's keywords that no photo has must not change what plain words find."""
    return [word for word in words if not is_idle(catalogue, word)]


def keywords_named(catalogue: Catalogue, text: str) -> list[Word]:
    return in_use(catalogue, all_named(catalogue, text))


def all_named(catalogue: Catalogue, text: str) -> list[Word]:
    """Those with this name, synonym or path, and after them those that differ only in accents."""
    names = catalogue.keyword_names
    *above, leaf = text.split(LEVEL_SEPARATOR)
    # "C" and "C++" have the same words, but "Saint-Malo" is typed with or without its hyphen.
    found = [
        names[number]
        for number in names.named(leaf)
        if " " in tokens(leaf).strip() or alike(names[number], leaf)
    ]
    if above:
        paths = [catalogue.vocabulary.levels(word.id) for word in _keywords(catalogue, found)]
        found = [
            LEVEL_SEPARATOR.join(path)
            for path in paths
            if len(path) == len(above) + 1 and all(map(alike, path, above))
        ]
    return _keywords(catalogue, [text, *found])


def keywords_having(catalogue: Catalogue, text: str) -> list[tuple[str, list[Word]]]:
    """The owner's keywords that have these words among others, by the name that has them."""
    if fold(text) in languages.CONNECTING:
        return []
    index = catalogue.keyword_names
    names = [index[number] for number in set(index.having(text)) - set(index.named(text))]
    if keywords_named(catalogue, text):
        # "Mira" also means "Mira Holloway", but "dog" does not mean "hot dog".
        names = [name for name in names if is_set_off(text, name)]
    elif text.isalpha() and is_everyday(text):
        number = [f"{text}s", f"{text}es", text.removesuffix("s"), text.removesuffix("es")]
        names += [name for name in number if len(name) > 2 and is_everyday(name)]
    found = [(name, in_use(catalogue, catalogue.vocabulary.named(name))) for name in names]
    return [(name, words) for name, words in found if words and not words[0].is_starter]


def is_set_off(text: str, name: str) -> bool:
    """Whether the name has these words with a capital, or as one item of a list."""
    capitals = " ".join(word for word in re.split(r"[\s,;/_-]+", name) if not word.islower())
    wanted = spellings(tokens(text))
    return any(one in spelt for one in wanted for spelt in spellings(tokens(capitals))) or any(
        alike(item, text) for item in re.split("[,;]", name)
    )


def in_english(catalogue: Catalogue, place: str) -> str:
    """A country's name as places have it, unless some place has the name as it is."""
    if catalogue.categories["place"].having(place):
        return place
    countries = languages.countries()
    return next((countries[one] for one in spellings(fold(place)) if one in countries), place)


def albums(catalogue: Catalogue) -> tuple[Names, dict[int, list[int]]]:
    """Their names, and the ids of the albums by a name's number."""
    if "albums" not in catalogue.memo:
        names, ids = Names(), dict[int, list[int]]()
        for pk, name in catalogue.library.albums.values_list("id", "name"):
            ids.setdefault(names.numbers([name])[0], []).append(pk)
        catalogue.memo["albums"] = names, ids
    found: tuple[Names, dict[int, list[int]]] = catalogue.memo["albums"]
    return found


def albums_having(catalogue: Catalogue, text: str) -> list[int]:
    names, ids = albums(catalogue)
    return [pk for number in names.having(text) for pk in ids[number]]


def _sources(catalogue: Catalogue) -> list[Levels]:
    if "sources" not in catalogue.memo:
        paths = catalogue.library.sources.values_list("path", flat=True)
        catalogue.memo["sources"] = list(map(levels_of, paths))
    found: list[Levels] = catalogue.memo["sources"]
    return found


def telling_folders(catalogue: Catalogue, numbers: list[int]) -> list[int]:
    """The folders with one of these names in their path, where it tells something of the photos.

    The names above an added folder, as in /home/anna, tell nothing. Nor does that folder's own,
    if it holds the whole library, for the photos in its subfolders.
    """
    folders = catalogue.folder_names
    if not (holders := folders.holding(numbers)):
        return []
    sources = _sources(catalogue)
    untold = {
        source[:stop] for source in sources for stop in range(len(source) + (len(sources) == 1))
    }
    roots = set(sources)
    depths = {len(source) for source in sources}
    return [
        pk
        for pk, depth in holders
        for levels in [folders.levels[pk]]
        if depth == len(levels) - 1
        or (levels[: depth + 1] not in untold and any(levels[:n] in roots for n in depths))
    ]


def folders_having(catalogue: Catalogue, text: str) -> list[int]:
    return telling_folders(catalogue, catalogue.folder_names.names.having(text))
