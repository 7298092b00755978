"""Puts a list of keywords, with their synonyms and export marks, into a library."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.files import File as Upload

from annotator import storage, tables
from annotator.errors import Refused
from annotator.learning.zero_shot.starter import starter_words
from annotator.metadata import vocabulary_text
from annotator.metadata.vocabulary_text import MAX_BYTES, ListEntry
from annotator.models import Change, Keyword, Library
from annotator.models.paths import printable
from annotator.queries.catalogue.vocabulary import Word, vocabulary_of
from annotator.queries.keywords.list_plans import Plan, plan_for
from annotator.services.editing import Edit, editing
from annotator.services.keywords import keyword_paths, merging


def read(path: Path, name: str, encoding: str | None = None) -> list[ListEntry]:
    try:
        if path.is_file() and path.stat().st_size > MAX_BYTES:
            raise Refused(f"A keyword list can have at most {MAX_BYTES >> 20} MB.")
        return vocabulary_text.parse(tables.text_of(path, encoding))
    except (Refused, tables.TableError) as error:
        raise Refused(f"{printable(name)}: {error}") from None


def read_upload(upload: "Upload[Any]", encoding: str | None) -> list[ListEntry]:
    with storage.spooled(upload) as path:
        return read(path, upload.name or "The file", encoding)


def preview(library: Library, entries: list[ListEntry]) -> Plan:
    return plan_for(vocabulary_of(library), entries, listed=True)


def apply(library: Library, user: User | None, entries: list[ListEntry]) -> tuple[Plan, Change]:
    with editing(library, user) as edit:
        plan = add(edit, entries, listed=True)
        return plan, edit.record(f"Imported a list of {len(entries):,} keywords")


def add(edit: Edit, entries: Iterable[ListEntry], listed: bool = False) -> Plan:
    """What a person has renamed, merged, deleted or marked stays so.

    `listed` puts the keywords on the library's list. The result's `ids` are those of the rows.
    """
    plan = plan_for(edit.vocabulary, entries, listed)
    flagged = defaultdict(list)
    for keyword_id, values in plan.updates.items():
        if "state" in values:
            keyword_paths.adopt(edit, keyword_id, values["name"])
        for flag in values.keys() - {"state", "name"}:
            flagged[flag, values[flag]].append(keyword_id)
    for (flag, value), keyword_ids in flagged.items():
        keyword_paths.set_flag(edit, keyword_ids, flag, value)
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
        _hand_over_rejections(edit)
    return plan


def _hand_over_rejections(edit: Edit) -> None:
    """A keyword that takes a starter word's suggestions must not bring back those found wrong."""
    starters = edit.library.keywords.filter(state=Keyword.State.STARTER)
    for keyword_id in list(starters.exclude(statements=None).values_list("id", flat=True)):
        vocabulary = edit.vocabulary
        starter = vocabulary.words[keyword_id]
        heir = vocabulary.final(vocabulary.child(None, starter.name) or starter)
        if heir.id != starter.id:
            merging.take_over(edit, starter, heir, Keyword.State.FORMER)


def _create(edit: Edit, words: list[Word], made: dict[int | None, int]) -> list[int]:
    starters = set(starter_words())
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
            starter_word=word.key if word.key in starters else None,
        )
        for word in words
    ]
    Keyword.objects.bulk_create(rows, batch_size=2000)
    if rows:
        edit.remember("keywords", *([row.pk, None] for row in rows))
    return [row.pk for row in rows]
