"""From a keyword's name to its row, which is made if it is new."""

from collections.abc import Iterable, Sequence
from typing import Any

from annotator.errors import Refused
from annotator.keyword_limits import MAX_LEVELS, MAX_NAME
from annotator.models import Keyword
from annotator.queries.bulk import chunks
from annotator.queries.catalogue.vocabulary import LEVEL_SEPARATOR, Vocabulary, Word
from annotator.queries.keywords import listed
from annotator.services.editing import Edit
from annotator.wording import fold, tidy

State = Keyword.State
# Typed before a name, it adds that to the list of a library that is held to one.
ADDING = "+"


def levels_of(path: str) -> list[str]:
    levels = [name for part in path.split(LEVEL_SEPARATOR) if (name := tidy(part))]
    if not levels:
        raise Refused("A keyword needs a name.")
    if len(levels) > MAX_LEVELS or max(map(len, levels)) > MAX_NAME:
        raise Refused(f"A keyword can have {MAX_LEVELS} levels, of {MAX_NAME} characters each.")
    return levels


def typed_keyword(edit: Edit, text: str) -> int:
    """What a person means by a name. A library that is held to its list makes no new one."""
    if not edit.library.held_to_list:
        return _named_or_made(edit, text)
    path = LEVEL_SEPARATOR.join(levels_of(text))
    try:
        return listed.meant(edit.vocabulary, path).id
    except listed.NotListed as error:
        if path.startswith(ADDING):
            return listed_keyword(edit, path.removeprefix(ADDING))
        raise listed.NotListed(f'{error} To add it to the list, type "{ADDING}{path}".') from None


def listed_keyword(edit: Edit, text: str) -> int:
    """Put a name on the list on purpose."""
    keyword_id = _named_or_made(edit, text)
    enlist(edit, [keyword_id])
    return keyword_id


def enlist(edit: Edit, keyword_ids: Iterable[int]) -> None:
    """The levels above a listed keyword are on the list too."""
    vocabulary = edit.vocabulary
    levels = {word.id for pk in keyword_ids for word in vocabulary.lineage(pk)}
    set_flag(edit, sorted(levels), "listed", True)


def set_flag(edit: Edit, keyword_ids: list[int], flag: str, value: bool) -> None:
    changing = [pk for pk in keyword_ids if getattr(edit.vocabulary.words[pk], flag) != value]
    if not changing:
        return
    edit.keywords_changed(reload=False)
    words = edit.vocabulary.words
    edit.remember("keywords", *([pk, {flag: not value}] for pk in changing))
    for chunk in chunks(changing):
        Keyword.objects.filter(pk__in=chunk).update(**{flag: value})
    for keyword_id in changing:
        setattr(words[keyword_id], flag, value)
    edit.vocabulary.memo.clear()


def _named_or_made(edit: Edit, text: str) -> int:
    """The one keyword that has the name, else that at the path."""
    levels = levels_of(text)
    named = edit.vocabulary.named(levels[0]) if len(levels) == 1 else []
    # A keyword's own name goes before another's synonym.
    named = [word for word in named if word.key == fold(levels[0])] or named
    owned = {word.id for word in named if not word.is_starter}
    if len(owned) > 1 and all(word.parent_id or word.key != fold(levels[0]) for word in named):
        raise listed.ambiguous(edit.vocabulary, levels[0], named)
    keyword_id = owned.pop() if len(owned) == 1 else keyword_at(edit, levels, revive=True)
    assert keyword_id is not None
    # A synonym in the path may stand for many levels.
    check_depth(edit.vocabulary, keyword_id)
    return keyword_id


def check_depth(vocabulary: Vocabulary, keyword_id: int) -> None:
    if len(vocabulary.lineage(keyword_id)) > MAX_LEVELS:
        raise Refused(f"A keyword can have at most {MAX_LEVELS} levels.")


def keyword_at(edit: Edit, levels: Sequence[str], revive: bool) -> int | None:
    """The keyword at a path. A deleted one is brought back only with `revive`, or as a parent."""
    parent_id = None
    for depth, name in enumerate(levels, 1):
        found = edit.vocabulary.child(parent_id, name)
        word = edit.vocabulary.final(found) if found else create(edit, name, parent_id, State.OWN)
        if word.state == State.DELETED and not revive and depth == len(levels):
            return None
        if word.state != State.OWN:
            adopt(edit, word.id, name if word is found else word.name)
        parent_id = word.id
    return parent_id


def adopt(edit: Edit, keyword_id: int, name: str) -> None:
    """Make a starter word, or a deleted or unused name, the owner's, spelled their way."""
    for word in edit.vocabulary.lineage(keyword_id):
        if word.state != State.OWN:
            update(
                edit, word.id, state=State.OWN, name=name if word.id == keyword_id else word.name
            )


def create(
    edit: Edit, name: str, parent_id: int | None, state: int, target_id: int | None = None
) -> Word:
    edit.keywords_changed(reload=False)
    vocabulary = edit.vocabulary
    row = Keyword.objects.create(
        library=edit.library, name=name, parent_id=parent_id, state=state, target_id=target_id
    )
    edit.remember("keywords", [row.pk, None])
    # Enough to resolve paths. Reading the whole tree again for each new name would be quadratic.
    word = Word(row.pk, name, parent_id, state, target_id)
    vocabulary.words[word.id] = word
    vocabulary.place(word)
    vocabulary.memo.clear()
    return word


def update(edit: Edit, keyword_id: int, **values: Any) -> None:
    if all(getattr(edit.vocabulary.words[keyword_id], name) == values[name] for name in values):
        return
    edit.keywords_changed(reload=False)
    vocabulary = edit.vocabulary
    word = vocabulary.words[keyword_id]
    if renamed := fold(values.get("name", word.name)) != word.key:
        values["starter_word"] = None
    edit.remember("keywords", [keyword_id, {name: getattr(word, name) for name in values}])
    Keyword.objects.filter(pk=keyword_id).update(
        **values, **({"embedding": None} if renamed else {})
    )
    if vocabulary.placed.get((word.parent_id, word.key)) is word:
        del vocabulary.placed[word.parent_id, word.key]
    vocabulary.memo.clear()
    for name, value in values.items():
        setattr(word, name, value)
    word.key = fold(word.name)
    vocabulary.place(word)


def live_word(edit: Edit, keyword_id: int) -> Word:
    word = edit.vocabulary.live.get(keyword_id)
    if word is None:
        raise Refused("There is no such keyword.")
    return word
