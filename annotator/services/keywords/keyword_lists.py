"""Puts a list of keywords, with their synonyms and export marks, into a library."""

from collections import defaultdict
from collections.abc import Iterable

from annotator.metadata.vocabulary_text import ListEntry
from annotator.models import Keyword
from annotator.queries.catalogue.vocabulary import Word
from annotator.queries.keywords.list_plans import Plan, plan_for
from annotator.services.editing import Edit
from annotator.services.keywords import keyword_paths


def add(edit: Edit, entries: Iterable[ListEntry], listed: bool = False) -> Plan:
    """What a person has renamed, merged, deleted or marked stays so.

    `listed` puts the keywords on the library's list. The result's `ids` are those of the rows.
    """
    plan = plan_for(edit.vocabulary, entries, listed)
    for keyword_id, values in plan.updates.items():
        keyword_paths.update(edit, keyword_id, **values)
    made: dict[int | None, int] = {}
    depths: dict[int | None, int] = {}
    levels = defaultdict(list)
    for word in plan.keywords:
        depths[word.id] = depths.get(word.parent_id, 0) + 1
        levels[depths[word.id]].append(word)
    for words in (*(levels[depth] for depth in sorted(levels)), plan.synonyms):
        made.update(zip((word.id for word in words), _create(edit, words, made), strict=True))
    plan.ids = {levels: made.get(pk, pk) for levels, pk in plan.ids.items()}
    if plan.updates or made:
        edit.keywords_changed()
    return plan


def _create(edit: Edit, words: list[Word], made: dict[int | None, int]) -> list[int]:
    rows = [
        Keyword(
            library_id=edit.library.pk,
            name=word.name,
            parent_id=made.get(word.parent_id, word.parent_id),
            state=word.state,
            target_id=made.get(word.target_id, word.target_id),
            exported=word.exported,
            listed=word.listed,
            dormant=True,
        )
        for word in words
    ]
    Keyword.objects.bulk_create(rows, batch_size=2000)
    if rows:
        edit.remember("keywords", *([row.pk, None] for row in rows))
    return [row.pk for row in rows]
