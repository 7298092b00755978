"""A library's keyword list: what is on it, what is not, and what a typed name means on it."""

from collections.abc import Iterator

from rapidfuzz import process
from rapidfuzz.distance import OSA

from annotator.errors import Refused
from annotator.metadata.vocabulary_text import ListEntry, written
from annotator.models import Keyword, Library
from annotator.queries.catalogue.vocabulary import (
    LEVEL_SEPARATOR,
    Vocabulary,
    Word,
    vocabulary_of,
)
from annotator.wording import fold, tidy, unaccented

NEAREST = 3
# The share of its letters that a name must have in place to be offered.
LEAST_LIKENESS = 0.6


class NotListed(Refused):
    pass


def as_text(library: Library) -> str:
    """The owner's keywords in Lightroom's format; of a held library, those on its list."""
    vocabulary = vocabulary_of(library)

    def below(parent_id: int | None, above: tuple[str, ...]) -> Iterator[ListEntry]:
        for word in sorted(vocabulary.children.get(parent_id, ()), key=lambda word: word.key):
            if word.listed if library.held_to_list else not word.is_starter:
                synonyms = tuple(one.name for one in vocabulary.synonyms.get(word.id, ()))
                yield ListEntry((*above, word.name), synonyms, word.exported)
                yield from below(word.id, (*above, word.name))

    return written(below(None, ()))


def unlisted(vocabulary: Vocabulary) -> list[Word]:
    words = vocabulary.live.values()
    return [word for word in words if word.state == Keyword.State.OWN and not word.listed]


def namesakes(vocabulary: Vocabulary) -> list[tuple[Word, Word]]:
    """Flat keywords that are not on the list, each with the one listed keyword of its name."""
    flat = (word for word in unlisted(vocabulary) if word.parent_id is None)
    pairs = ((word, vocabulary.listed_as(word.name)) for word in flat)
    return [(word, twin) for word, twin in pairs if twin and not vocabulary.children.get(word.id)]


def meant(vocabulary: Vocabulary, text: str) -> Word:
    """The listed keyword that a name, synonym or path means. Raises NotListed, or Refused."""
    text = LEVEL_SEPARATOR.join(filter(None, map(tidy, text.split(LEVEL_SEPARATOR))))
    words = [word for word in vocabulary.named(text) if word.listed]
    if not words:
        names = [f'"{vocabulary.shortest_name(word)}"' for word in nearest(vocabulary, text)]
        advice = f" Did you mean {' or '.join(names)}?" if names else ""
        raise NotListed(f'"{text}" is not on this library\'s keyword list.{advice}')
    # A keyword's own name goes before another's synonym, and the top has no longer path to type.
    words = [word for word in words if word.key == fold(text)] or words
    words = [word for word in words if word.parent_id is None and word.key == fold(text)] or words
    if len(words) > 1:
        raise ambiguous(vocabulary, text, words)
    return words[0]


def ambiguous(vocabulary: Vocabulary, name: str, words: list[Word]) -> Refused:
    paths = sorted(vocabulary.path(word.id) for word in words)
    if len(paths) > NEAREST + 1:
        paths[NEAREST:] = [f"{len(paths) - NEAREST:,} more"]
    return Refused(f'"{name}" could mean {" and ".join(paths)}. Type the whole path.')


def nearest(vocabulary: Vocabulary, text: str, limit: int = NEAREST) -> list[Word]:
    """Listed keywords with a name or synonym that is a few slips away, or else has it as a word."""
    names, wanted = _listed_names(vocabulary), unaccented(text.rpartition(LEVEL_SEPARATOR)[2])
    near = process.extract(
        wanted,
        names.keys(),
        scorer=OSA.normalized_similarity,
        score_cutoff=LEAST_LIKENESS,
        limit=limit,
    )
    found = [name for name, _, _ in near]
    if not found:
        found = sorted((name for name in names if f" {wanted} " in f" {name} "), key=len)[:limit]
    return list({word.id: word for name in found for word in names[name]}.values())[:limit]


def _listed_names(vocabulary: Vocabulary) -> dict[str, list[Word]]:
    if "listed names" not in vocabulary.memo:
        names: dict[str, list[Word]] = {}
        for word in vocabulary.live.values():
            for one in (word, *vocabulary.synonyms.get(word.id, ())) if word.listed else ():
                key = one.key if one.key.isascii() else unaccented(one.key)
                names.setdefault(key, []).append(word)
        vocabulary.memo["listed names"] = names
    found: dict[str, list[Word]] = vocabulary.memo["listed names"]
    return found
