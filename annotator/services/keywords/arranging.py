"""Arranging a library's keywords."""

from django.contrib.auth.models import User

from annotator.errors import Refused
from annotator.models import Change, Keyword, Library, Statement
from annotator.queries.catalogue.vocabulary import Word
from annotator.services.editing import Edit, editing
from annotator.services.keywords import keyword_paths, statements
from annotator.services.keywords.statements import Pair, Saying
from annotator.wording import fold

State, Verdict = Keyword.State, Statement.Verdict
# When merged keywords disagree on a photo, the earliest of these stands.
PRECEDENCE = (Verdict.GIVEN, Verdict.CONFIRMED, Verdict.REJECTED, Verdict.REMOVED)


def create(library: Library, user: User, name: str) -> int:
    """The id of the keyword of that name, which gets suggestions from the name alone if new."""
    with editing(library, user) as edit:
        keyword_id = keyword_paths.typed_keyword(edit, name)
        _mark_stale(keyword_id)
        return keyword_id


def rename(library: Library, user: User, keyword_id: int, name: str) -> Change:
    with editing(library, user) as edit:
        word = keyword_paths.live_word(edit, keyword_id)
        summary = f"Renamed {word.name} to {_one_level(name)}"
        _place(edit, word, word.parent_id, _one_level(name))
        _mark_stale(word.id)
        return _record(edit, summary)


def nest(library: Library, user: User, keyword_id: int, parent: str) -> Change:
    """Put a keyword under the one of that name or path, or at the top when it is empty."""
    with editing(library, user) as edit:
        word = keyword_paths.live_word(edit, keyword_id)
        family = edit.vocabulary.family(word.id)
        parent_id = keyword_paths.typed_keyword(edit, parent) if parent.strip() else None
        above = edit.vocabulary.lineage(parent_id) if parent_id else []
        if any(ancestor.id in family for ancestor in above):
            raise Refused("A keyword cannot go under itself.")
        _place(edit, word, parent_id, word.name)
        return _record(edit, f"Moved {word.name} to {above[-1].name if above else 'the top'}")


def merge(library: Library, user: User, keyword_id: int, into_id: int) -> Change:
    """Give one keyword's photos, children and synonyms to another."""
    with editing(library, user) as edit:
        word, into = (
            keyword_paths.live_word(edit, keyword_id),
            keyword_paths.live_word(edit, into_id),
        )
        if into.id in edit.vocabulary.family(word.id):
            raise Refused("A keyword cannot be merged into itself or one below it.")
        keyword_paths.adopt(edit, into.id, into.name)
        _merge(edit, word, into)
        return _record(edit, f"Merged {word.name} into {into.name}")


def add_synonym(library: Library, user: User, keyword_id: int, name: str) -> Change:
    with editing(library, user) as edit:
        word, name = keyword_paths.live_word(edit, keyword_id), _one_level(name)
        existing = edit.vocabulary.placed.get((None, fold(name)))
        if any(
            not other.is_starter or other.id == word.id for other in edit.vocabulary.named(name)
        ):
            raise Refused(f'"{name}" is a keyword or synonym already. Merge the two instead.')
        keyword_paths.adopt(edit, word.id, word.name)
        if existing:
            keyword_paths.update(
                edit, existing.id, name=name, state=State.SYNONYM, target_id=word.id
            )
        else:
            keyword_paths.create(edit, name, None, State.SYNONYM, word.id)
        return _record(edit, f"{name} is now a synonym of {word.name}")


def remove_synonym(library: Library, user: User, synonym_id: int) -> Change:
    with editing(library, user) as edit:
        synonym = edit.vocabulary.words.get(synonym_id)
        if synonym is None or synonym.state != State.SYNONYM:
            raise Refused("There is no such synonym.")
        keyword_paths.update(edit, synonym.id, state=State.DELETED, target_id=None)
        return _record(edit, f"Removed the synonym {synonym.name}")


def delete(library: Library, user: User, keyword_id: int) -> Change:
    """Take a keyword and those below it off every photo, and stop suggesting them."""
    with editing(library, user) as edit:
        word = keyword_paths.live_word(edit, keyword_id)
        for member in edit.vocabulary.family(word.id):
            said = _said(member)
            pairs = [pair for pair, saying in said.items() if saying.verdict in Statement.POSITIVE]
            statements.say(edit, pairs, Verdict.REMOVED, Statement.Origin.PERSON)
            keyword_paths.update(edit, member, state=State.DELETED)
        return _record(edit, f"Deleted the keyword {word.name}")


def _record(edit: Edit, summary: str) -> Change:
    edit.remember("rearranged")
    return edit.record(summary)


def _one_level(name: str) -> str:
    levels = keyword_paths.levels_of(name)
    if len(levels) > 1:
        raise Refused("A name cannot contain |, which separates levels.")
    return levels[0]


def _mark_stale(keyword_id: int) -> None:
    Keyword.objects.filter(pk=keyword_id).update(staleness=Keyword.Staleness.FROM_PERSON)


def _said(keyword_id: int) -> dict[Pair, Saying]:
    rows = Statement.objects.filter(keyword=keyword_id)
    return {
        (photo, keyword_id): Saying(*saying)
        for photo, *saying in rows.values_list("photo", "verdict", "origin", "user")
    }


def _place(edit: Edit, word: Word, parent_id: int | None, name: str) -> None:
    """Move or rename a keyword, leaving its former name behind for files that still carry it."""
    old_name, old_parent = word.name, word.parent_id
    occupant = edit.vocabulary.placed.get((parent_id, fold(name)))
    if occupant and occupant.id != word.id and occupant.state == State.OWN:
        raise Refused(f'"{occupant.name}" is there already. Merge the two instead.')
    keyword_paths.update(edit, word.id, name=name, parent_id=parent_id, state=State.OWN)
    if occupant is None:
        keyword_paths.create(edit, old_name, old_parent, State.FORMER, word.id)
    elif occupant.id != word.id:
        # The starter word or leftover that held the place takes the former name instead.
        former = {"name": old_name, "parent_id": old_parent, "target_id": word.id}
        keyword_paths.update(edit, occupant.id, state=State.FORMER, **former)
        keyword_paths.update(edit, word.id, name=name)


def _merge(edit: Edit, word: Word, into: Word) -> None:
    moving, staying = _said(word.id), _said(into.id)
    sayings: dict[Pair, Saying | None] = dict.fromkeys(moving)
    for (photo, _), saying in moving.items():
        other = staying.get((photo, into.id))
        if other is None or PRECEDENCE.index(saying.verdict) < PRECEDENCE.index(other.verdict):
            sayings[photo, into.id] = saying
    statements.write(edit, sayings, moving | staying)
    keyword_paths.update(edit, word.id, state=State.FORMER, target_id=into.id)
    for child in [one for one in edit.vocabulary.words.values() if one.parent_id == word.id]:
        twin = edit.vocabulary.placed.get((into.id, child.key))
        if twin is None:
            keyword_paths.update(edit, child.id, parent_id=into.id)
        elif child.state == State.OWN:
            twin = edit.vocabulary.final(twin)
            if twin.id == child.id:
                _place(edit, child, into.id, child.name)
            else:
                keyword_paths.adopt(edit, twin.id, twin.name)
                _merge(edit, child, twin)
