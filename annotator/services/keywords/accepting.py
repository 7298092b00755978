"""Accepting several suggestions at once."""

from collections.abc import Collection

from django.contrib.auth.models import User

from annotator.errors import Refused
from annotator.models import Change, Library, Statement
from annotator.services.editing import editing
from annotator.services.keywords import keyword_paths, statements
from annotator.services.keywords.tagging import MAX_KEYWORDS


def accept(
    library: Library, user: User, photo_ids: Collection[int], keyword_ids: Collection[int]
) -> Change:
    """Confirm the suggestions that a page showed for one photo. Those answered since stand."""
    if len(photo_ids) != 1 or len(keyword_ids) > MAX_KEYWORDS:
        raise Refused(f"Accept at most {MAX_KEYWORDS} suggestions at a time, for one photo.")
    with editing(library, user) as edit:
        words = {word.id: word for word in filter(None, map(edit.vocabulary.current, keyword_ids))}
        pairs = [(photo, keyword) for photo in edit.own(photo_ids) for keyword in words]
        answered = statements.current(pairs)
        pairs = [pair for pair in pairs if pair not in answered]
        for _, keyword in pairs:
            keyword_paths.adopt(edit, keyword, words[keyword].name)
        statements.say(edit, pairs, Statement.Verdict.CONFIRMED, Statement.Origin.PERSON)
        names = ", ".join(words[keyword].name for _, keyword in pairs)
        return edit.record(f"Confirmed {names}", "Those suggestions have been answered already")
