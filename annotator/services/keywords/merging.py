"""Moves a keyword to another place, or into another keyword, without losing a photo or a name."""

from typing import Any

from annotator.errors import Refused
from annotator.models import Keyword, Statement
from annotator.queries.bulk import chunks
from annotator.queries.catalogue.vocabulary import Word
from annotator.services.editing import Edit
from annotator.services.keywords import keyword_paths, statements
from annotator.services.keywords.statements import Pair, Saying
from annotator.wording import fold

State, Verdict = Keyword.State, Statement.Verdict
# When merged keywords disagree on a photo, the earliest of these stands.
PRECEDENCE = (Verdict.GIVEN, Verdict.CONFIRMED, Verdict.REJECTED, Verdict.REMOVED)


def check_free(edit: Edit, name: Word, taker: Word) -> None:
    """Refuse a name that is, or stands for, another of the owner's keywords."""
    holder = edit.vocabulary.final(name)
    if holder.id == taker.id or holder.state != State.OWN:
        return
    if name.state == State.OWN:
        raise Refused(f'"{name.name}" is a keyword already. Merge the two instead.')
    kind = "synonym" if name.state == State.SYNONYM else "former name"
    raise Refused(
        f'"{name.name}" is a {kind} of {edit.vocabulary.path(holder.id)}. '
        "Remove it on that keyword's page first, or merge the two."
    )


def place(edit: Edit, word: Word, parent_id: int | None, name: str) -> None:
    """Move or rename a keyword, leaving its former name behind for files that still carry it."""
    old_name, old_parent = word.name, word.parent_id
    occupant = edit.vocabulary.placed.get((parent_id, fold(name)))
    if occupant:
        check_free(edit, occupant, word)
    keyword_paths.update(edit, word.id, name=name, parent_id=parent_id, state=State.OWN)
    if occupant is None:
        keyword_paths.create(edit, old_name, old_parent, State.FORMER, word.id)
    elif occupant.id != word.id:
        # The starter word or leftover that held the place takes the former name instead.
        take_over(edit, occupant, word, State.FORMER, name=old_name, parent_id=old_parent)


def take_over(edit: Edit, row: Word, word: Word, state: int, **place: Any) -> None:
    """Make a row that is not in the owner's use another name of a keyword."""
    if row.is_starter:
        _move_statements(edit, row, word)
    redirect(edit, row, state=state, target_id=word.id, **place)


def redirect(edit: Edit, row: Word, **values: Any) -> None:
    """Change what a name stands for. The names that reach a keyword through it stay with that."""
    if row.target_id is not None:
        for other in [one for one in edit.vocabulary.words.values() if one.target_id == row.id]:
            keyword_paths.update(edit, other.id, target_id=row.target_id)
    keyword_paths.update(edit, row.id, **values)


def merge(edit: Edit, word: Word, into: Word) -> None:
    _move_statements(edit, word, into)
    keyword_paths.update(edit, word.id, state=State.FORMER, target_id=into.id)
    for child in [one for one in edit.vocabulary.words.values() if one.parent_id == word.id]:
        twin = edit.vocabulary.placed.get((into.id, child.key))
        if twin is None:
            keyword_paths.update(edit, child.id, parent_id=into.id)
        elif child.state == State.OWN:
            twin = edit.vocabulary.final(twin)
            if twin.id == child.id:
                place(edit, child, into.id, child.name)
            else:
                keyword_paths.adopt(edit, twin.id, twin.name)
                merge(edit, child, twin)


def _move_statements(edit: Edit, word: Word, into: Word) -> None:
    """A photo that either keyword found is found by the one that stays."""
    moving, staying = _said(word.id), _said(into.id)
    vocabulary = edit.vocabulary
    # That a photo shows no dog does not say that it shows no pet.
    is_broader = any(above.id == into.id for above in vocabulary.lineage(word.id))
    through_into = _having(vocabulary.family(into.id)) - _rejected(staying)
    through_word = _having(vocabulary.family(word.id)) - _rejected(moving)
    sayings: dict[Pair, Saying | None] = dict.fromkeys(moving)
    sayings |= {(photo, into.id): None for photo in _rejected(staying) & through_word}
    for (photo, _), saying in moving.items():
        if saying.verdict == Verdict.REJECTED and (is_broader or photo in through_into):
            continue
        other = staying.get((photo, into.id))
        if other is None or PRECEDENCE.index(saying.verdict) < PRECEDENCE.index(other.verdict):
            sayings[photo, into.id] = saying
    statements.write(edit, sayings, moving | staying)


def _said(keyword_id: int) -> dict[Pair, Saying]:
    rows = Statement.objects.filter(keyword=keyword_id)
    return {
        (photo, keyword_id): Saying(*saying)
        for photo, *saying in rows.values_list("photo", "verdict", "origin", "user")
    }


def _rejected(said: dict[Pair, Saying]) -> set[int]:
    return {photo for (photo, _), saying in said.items() if saying.verdict == Verdict.REJECTED}


def _having(keyword_ids: list[int]) -> set[int]:
    given = Statement.objects.filter(verdict__in=Statement.POSITIVE).values_list("photo", flat=True)
    return {photo for chunk in chunks(keyword_ids) for photo in given.filter(keyword__in=chunk)}
