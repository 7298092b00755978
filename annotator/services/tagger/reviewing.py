"""Answers that improve a keyword's suggestions before the next page is drawn."""

from collections.abc import Collection

from django.contrib.auth.models import User

from annotator.models import Change, Library
from annotator.services.keywords import arranging, tagging
from annotator.services.tagger import teaching


def answer(
    library: Library,
    user: User,
    keyword_id: int,
    confirmed: Collection[int],
    rejected: Collection[int],
) -> Change:
    change = tagging.answer(library, user, keyword_id, confirmed, rejected)
    teaching.teach(library, keyword_id)
    return change


def start(library: Library, user: User, name: str, examples: Collection[int] = ()) -> int:
    """Teach a keyword, new or not, from its name and the ids of some photos. Returns its id."""
    keyword_id = arranging.create(library, user, name)
    if examples:
        tagging.answer(library, user, keyword_id, examples)
    teaching.teach(library, keyword_id)
    return keyword_id
