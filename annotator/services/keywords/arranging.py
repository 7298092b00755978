"""Arranging a library's keywords."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User

from annotator.errors import Refused
from annotator.learning.zero_shot.starter import starter_words
from annotator.models import Change, Keyword, Library, Statement
from annotator.queries.catalogue.vocabulary import Word
from annotator.queries.keywords import listed
from annotator.services.editing import Edit, editing
from annotator.services.keywords import keyword_paths, merging, statements
from annotator.services.photos import saved_terms
from annotator.wording import fold

State = Keyword.State


def create(library: Library, user: User, name: str) -> int:
    """The id of the keyword of that name, which gets suggestions from the name alone if new."""
    with editing(library, user) as edit:
        keyword_id = keyword_paths.typed_keyword(edit, name)
        _mark_stale(keyword_id)
        return keyword_id


def rename(library: Library, user: User, keyword_id: int, name: str) -> Change:
    with editing(library, user) as edit:
        word, name = keyword_paths.live_word(edit, keyword_id), _one_level(name)
        summary = f"Renamed {word.name} to {name}"
        with _rearranging(edit):
            # Synonyms stand at the top, but mean their keyword at every level.
            at_top = edit.vocabulary.placed.get((None, fold(name)))
            if at_top and at_top.state == State.SYNONYM and at_top.key != word.key:
                merging.check_free(edit, at_top, word)
            merging.place(edit, word, word.parent_id, name)
            _mark_stale(word.id)
        return edit.record(summary)


def nest(library: Library, user: User, keyword_id: int, parent: str) -> Change:
    """Put a keyword under the one of that name or path, or at the top when it is empty."""
    with editing(library, user) as edit:
        word = keyword_paths.live_word(edit, keyword_id)
        family = edit.vocabulary.family(word.id)
        with _rearranging(edit):
            parent_id = keyword_paths.typed_keyword(edit, parent) if parent.strip() else None
            above = edit.vocabulary.lineage(parent_id) if parent_id else []
            if any(ancestor.id in family for ancestor in above):
                raise Refused("A keyword cannot go under itself.")
            merging.place(edit, word, parent_id, word.name)
            _check_depths(edit, family)
            keyword_paths.enlist(edit, [word.id] if word.listed else [])
        return edit.record(f"Moved {word.name} to {above[-1].name if above else 'the top'}")


def merge(library: Library, user: User, keyword_id: int, into_id: int) -> Change:
    """Give one keyword's photos, children and synonyms to another."""
    with editing(library, user) as edit:
        word, into = (keyword_paths.live_word(edit, pk) for pk in (keyword_id, into_id))
        family = edit.vocabulary.family(word.id)
        if into.id in family:
            raise Refused("A keyword cannot be merged into itself or one below it.")
        with _rearranging(edit):
            keyword_paths.adopt(edit, into.id, into.name)
            merging.merge(edit, word, into)
            _check_depths(edit, family)
            words = edit.vocabulary.words
            stayed = (edit.vocabulary.final(words[pk]).id for pk in family if words[pk].listed)
            keyword_paths.enlist(edit, stayed)
        return edit.record(f"Merged {word.name} into {into.name}")


def merge_namesakes(library: Library, user: User) -> Change:
    """A library that had flat keywords before its list has many of them twice."""
    with editing(library, user) as edit:
        pairs = listed.namesakes(edit.vocabulary)
        with _rearranging(edit):
            for word, into in pairs:
                merging.merge(edit, word, into)
        return edit.record(f"Merged {len(pairs):,} keywords into the listed ones of their names")


def add_synonym(library: Library, user: User, keyword_id: int, name: str) -> Change:
    with editing(library, user) as edit:
        word, name = keyword_paths.live_word(edit, keyword_id), _one_level(name)
        vocabulary = edit.vocabulary
        if fold(name) in (word.key, *(one.key for one in vocabulary.synonyms.get(word.id, ()))):
            raise Refused(f'"{name}" is a name of {word.name} already.')
        existing = vocabulary.placed.get((None, fold(name)))
        if existing:
            merging.check_free(edit, existing, word)
        if any(not other.is_starter and other.id != word.id for other in vocabulary.named(name)):
            raise Refused(f'"{name}" is a keyword or synonym already. Merge the two instead.')
        with _rearranging(edit):
            keyword_paths.adopt(edit, word.id, word.name)
            if existing:
                merging.take_over(edit, existing, word, State.SYNONYM, name=name)
            else:
                keyword_paths.create(edit, name, None, State.SYNONYM, word.id)
        return edit.record(f"{name} is now a synonym of {word.name}")


def remove_synonym(library: Library, user: User, synonym_id: int) -> Change:
    """Or a former name. The name is then as free as if it had never been one."""
    with editing(library, user) as edit:
        synonym = edit.vocabulary.words.get(synonym_id)
        if synonym is None or synonym.state not in (State.SYNONYM, State.FORMER):
            raise Refused("There is no such synonym.")
        kind = "synonym" if synonym.state == State.SYNONYM else "former name"
        with _rearranging(edit):
            if synonym.state == State.SYNONYM:
                keyword = edit.vocabulary.final(synonym)
                keyword_paths.create(edit, synonym.name, keyword.id, State.UNUSED)
            free(edit, synonym)
        return edit.record(f"Removed the {kind} {synonym.name}")


def set_exported(library: Library, user: User, keyword_id: int, exported: bool) -> Change:
    """Whether copies name the keyword. Those under it have marks of their own."""
    with editing(library, user) as edit:
        word = keyword_paths.live_word(edit, keyword_id)
        if word.exported != exported:
            keyword_paths.adopt(edit, word.id, word.name)
            keyword_paths.update(edit, word.id, exported=exported, exported_edited=True)
        summary = f"{word.name} is {'exported' if exported else 'not exported'}"
        return edit.record(summary, summary)


def delete(library: Library, user: User, keyword_id: int) -> Change:
    """Take a keyword and those below it off every photo, and stop suggesting them."""
    with editing(library, user) as edit:
        word = keyword_paths.live_word(edit, keyword_id)
        with _rearranging(edit):
            for member in edit.vocabulary.family(word.id):
                said = Statement.objects.filter(keyword=member, verdict__in=Statement.POSITIVE)
                pairs = list(said.values_list("photo", "keyword"))
                statements.say(edit, pairs, Statement.Verdict.REMOVED, Statement.Origin.PERSON)
                keyword_paths.update(edit, member, state=State.DELETED)
        return edit.record(f"Deleted the keyword {word.name}")


@contextmanager
def _rearranging(edit: Edit) -> Iterator[None]:
    with saved_terms.following(edit):
        yield
    if edit.before:
        edit.remember("rearranged")


def free(edit: Edit, name: Word) -> None:
    if name.parent_id is None and name.key in starter_words():
        merging.redirect(edit, name, name=name.key, state=State.STARTER, target_id=None)
    else:
        merging.redirect(edit, name, state=State.UNUSED, target_id=None)


def _check_depths(edit: Edit, keyword_ids: list[int]) -> None:
    for keyword_id in keyword_ids:
        if edit.vocabulary.words[keyword_id].state == State.OWN:
            keyword_paths.check_depth(edit.vocabulary, keyword_id)


def _one_level(name: str) -> str:
    levels = keyword_paths.levels_of(name)
    if len(levels) > 1:
        raise Refused("A name cannot contain |, which separates levels.")
    return levels[0]


def _mark_stale(keyword_id: int) -> None:
    Keyword.objects.filter(pk=keyword_id).update(staleness=Keyword.Staleness.FROM_PERSON)
