"""Keeps a library's starter keywords in step with the vocabulary and with the owner's keywords."""

from collections import defaultdict

import numpy as np

from annotator.learning.zero_shot.names import known_names
from annotator.learning.zero_shot.starter import starter_words
from annotator.models import Keyword, Library
from annotator.queries.catalogue.catalogue import Entries
from annotator.queries.catalogue.vocabulary import Vocabulary, vocabulary_of
from annotator.queries.keywords.starter import signature, targets, uncompared
from annotator.queries.tagger import encoder
from annotator.services.editing import Edit, editing

NAMES_AT_ONCE = 32


def add_keywords(edit: Edit) -> None:
    """Give each starter word a row, before its predictions are stored."""
    library, present = edit.library, targets(edit.vocabulary)
    is_current = library.starter_signature in ("", signature(edit.vocabulary))
    if absent := [name for name in starter_words() if name not in present]:
        state = Keyword.State.STARTER
        Keyword.objects.bulk_create(
            Keyword(library=library, name=name, state=state) for name in absent
        )
        edit.keywords_changed()
    if is_current:
        library.starter_signature = signature(edit.vocabulary)


def by_keyword(vocabulary: Vocabulary, guesses: dict[str, Entries]) -> dict[int, Entries]:
    """Where several starter words were merged into one keyword, a photo keeps its best."""
    parts = defaultdict(list)
    for name, keyword_id in targets(vocabulary).items():
        if name in guesses and len(guesses[name]):
            parts[keyword_id].append(guesses[name])
    return {pk: some[0] if len(some) == 1 else _best(some) for pk, some in parts.items()}


def _best(parts: list[Entries]) -> Entries:
    entries = np.concatenate(parts)
    entries = entries[np.lexsort((-entries["confidence"], ~entries["chosen"]))]
    return entries[np.unique(entries["slot"], return_index=True)[1]]


def accept_signature(edit: Edit) -> None:
    """For the edit that has every block tagged again."""
    if edit.library.starter_signature:
        edit.library.starter_signature = signature(edit.vocabulary)


def is_outdated(library: Library) -> bool:
    """Whether its starter predictions were scored differently, or now belong to other keywords."""
    return (
        library.use_starter_words
        and encoder.is_ready()
        and library.starter_signature not in ("", signature(vocabulary_of(library)))
    )


def compare_names(library: Library, least_staleness: Keyword.Staleness) -> bool:
    """Find the starter words that a batch of the owner's names mean. False if none was waiting."""
    waiting = uncompared(library).filter(staleness__gte=least_staleness)
    names = dict(waiting.order_by("-id").values_list("id", "name")[:NAMES_AT_ONCE])
    if not names or not encoder.is_ready():
        return False
    texts = encoder.encoder().embed_texts(list(names.values()))
    meant = list(map(known_names().same_word, names.values(), texts))
    with editing(library, wake=False) as edit:
        for (pk, name), word in zip(names.items(), meant, strict=True):
            Keyword.objects.filter(pk=pk, name=name).update(starter_word=word or "")
        if any(meant):
            edit.keywords_changed()
    if not library.keywords.filter(staleness__gt=0).exists() and not uncompared(library).exists():
        encoder.encoder().drop_text_tower()
    return True
