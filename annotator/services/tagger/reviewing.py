"""Answers that improve a keyword's suggestions before the next page is drawn."""

from collections.abc import Collection

from django.contrib.auth.models import User

from annotator.models import Change, Keyword, Library
from annotator.services.editing import editing
from annotator.services.keywords import keyword_paths, tagging
from annotator.services.tagger import context, teaching


def answer(
    library: Library,
    user: User,
    keyword_id: int,
    confirmed: Collection[int],
    rejected: Collection[int],
    since: int | None = None,
) -> Change:
    change = tagging.answer(library, user, keyword_id, confirmed, rejected, since)
    teaching.teach(library, keyword_id)
    context.examine(library, [keyword_id])
    return change


def start(library: Library, user: User, name: str, examples: Collection[int] = ()) -> int:
    """Teach a keyword, new or not, from its name and the ids of some photos. Returns its id."""
    return start_undoably(library, user, name, examples)[0]


def start_undoably(
    library: Library, user: User, name: str, examples: Collection[int]
) -> tuple[int, Change]:
    """`start`, with the one change that takes back both a new keyword and its examples."""
    with editing(library, user) as edit:
        keyword_id = keyword_paths.typed_keyword(edit, name)
        Keyword.objects.filter(pk=keyword_id).update(staleness=Keyword.Staleness.FROM_PERSON)
        edit.keywords_changed()
        word = keyword_paths.live_word(edit, keyword_id)
        if examples:
            change = tagging.record_answers(edit, keyword_id, examples)
        else:
            change = edit.record(f"Added the keyword {word.name}", f"{word.name} is known already")
    teaching.teach(library, keyword_id)
    context.examine(library, [keyword_id])
    return keyword_id, change
