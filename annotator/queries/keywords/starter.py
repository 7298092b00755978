"""How the starter words relate to a library's own keywords."""

import zlib

from django.db.models import QuerySet

from annotator.learning.zero_shot.starter import STARTER_VERSION, starter_words
from annotator.models import Keyword, Library
from annotator.queries.catalogue.vocabulary import Vocabulary, Word


def targets(vocabulary: Vocabulary) -> dict[str, int]:
    """By starter word, the keyword that gets its predictions: it follows renames and merges.

    A listed keyword of its name gets them at any level, or a long list would silence them all.
    That keyword may be out of use. Its predictions are kept all the same, so that it can return.
    """
    if "starter targets" not in vocabulary.memo:
        placed = ((name, vocabulary.child(None, name)) for name in starter_words())
        found = {name: vocabulary.final(word).id for name, word in placed if word}
        vocabulary.memo["starter targets"] = found
    known: dict[str, int] = vocabulary.memo["starter targets"]
    return known


def speaks_for(library: Library, vocabulary: Vocabulary, word: Word) -> bool:
    """Whether a starter word's predictions go to this keyword, be it the owner's by now."""
    return library.use_starter_words and word.id in targets(vocabulary).values()


def signature(vocabulary: Vocabulary) -> str:
    """It changes when the stored starter predictions no longer hold."""
    return f"{STARTER_VERSION}-{zlib.crc32(repr(targets(vocabulary)).encode()):08x}"


def uncompared(library: Library) -> QuerySet[Keyword]:
    """The owner's names that have not been compared with the starter words yet."""
    owned = library.keywords.filter(state__in=(Keyword.State.OWN, Keyword.State.SYNONYM))
    waiting = owned.filter(starter_word=None, dormant=False)
    return waiting if library.use_starter_words else owned.none()
