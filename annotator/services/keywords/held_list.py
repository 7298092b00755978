"""Holds a library to its keyword list, and adds to that list on purpose."""

from collections.abc import Iterable

from django.contrib.auth.models import User

from annotator.errors import Refused
from annotator.models import Change, Library
from annotator.queries.keywords import listed
from annotator.services.editing import editing
from annotator.services.keywords import keyword_paths


def hold(library: Library, held: bool) -> None:
    """A library without a list starts with all the keywords that it has."""
    with editing(library) as edit:
        if edit.library.held_to_list == held:
            return
        if held and not any(word.listed for word in edit.vocabulary.live.values()):
            present = listed.unlisted(edit.vocabulary)
            if not present:
                raise Refused("There are no keywords to hold the library to. Import a list first.")
            keyword_paths.enlist(edit, (word.id for word in present))
        edit.library.held_to_list = held
        edit.keywords_changed()


def add_name(library: Library, user: User, name: str) -> Change:
    """A keyword by name or path, which is made if it is new."""
    with editing(library, user) as edit:
        keyword_id = keyword_paths.listed_keyword(edit, name)
        path = edit.vocabulary.path(keyword_id)
        return edit.record(f"Added {path} to the list", f"{path} is on the list already")


def add_present(library: Library, user: User, keyword_ids: Iterable[int] | None) -> Change:
    """Keywords that the library has. None means all that are not on the list."""
    with editing(library, user) as edit:
        words = listed.unlisted(edit.vocabulary)
        if keyword_ids is not None:
            words = [keyword_paths.live_word(edit, pk) for pk in keyword_ids]
        for word in words:
            keyword_paths.adopt(edit, word.id, word.name)
        keyword_paths.enlist(edit, (word.id for word in words))
        what = words[0].name if len(words) == 1 else f"{len(words):,} keywords"
        return edit.record(f"Added {what} to the list", "That is on the list already")
