"""Answers in keywording a shoot. Each gives the progress that follows; a worker teaches later."""

from collections.abc import Collection

from django.contrib.auth.models import User

from annotator.errors import Refused
from annotator.models import Change, Library, Statement
from annotator.queries.catalogue.vocabulary import LEVEL_SEPARATOR, vocabulary_of
from annotator.queries.shoots.progress import Progress
from annotator.services.editing import photos_phrase
from annotator.services.keywords import keyword_paths, tagging


def confirm(
    library: Library,
    user: User,
    progress: Progress,
    keyword_id: int,
    shown: Collection[int],
    ticked: Collection[int],
    rejected: Collection[int],
    since: int | None,
) -> tuple[Change, Progress]:
    """Of photos that were shown, but neither ticked nor rejected, nothing is said."""
    change = tagging.answer(library, user, keyword_id, ticked, rejected, since)
    if not ticked:
        return change, progress.skipping(keyword_id)
    return change, progress.answering(keyword_id, set(shown) - {*ticked, *rejected})


def name(
    library: Library,
    user: User,
    progress: Progress,
    names: list[str],
    shown: Collection[int],
    ticked: Collection[int],
    since: int | None,
) -> tuple[Change, Progress]:
    """Give keywords, new or not. The first is then looked for among the other photos.

    A photo is left out if someone has denied it one of them after the revision `since`.
    """
    if not ticked:
        raise Refused("Tick the photos that get the keyword.")
    if not names:
        raise Refused("Type a keyword for the ticked photos.")
    denied = set() if since is None else _denied_since(library, names, ticked, since)
    note = f"Left out {photos_phrase(len(denied))} answered otherwise meanwhile"
    if denied == set(ticked):
        raise Refused(f"{note}.")
    change = tagging.tag(library, user, set(ticked) - denied, names)
    if denied:
        change.summary += f". {note}"
    if named := _keywords_named(library, names[0]):
        progress = progress.answering(named[0], set(shown) - set(ticked))
    return change, progress


def _keywords_named(library: Library, typed: str) -> list[int]:
    levels = keyword_paths.levels_of(typed.lstrip(keyword_paths.ADDING))
    return [word.id for word in vocabulary_of(library).named(LEVEL_SEPARATOR.join(levels))]


def _denied_since(
    library: Library, names: list[str], photo_ids: Collection[int], revision: int
) -> set[int]:
    said = Statement.objects.filter(
        keyword__in=[pk for typed in names for pk in _keywords_named(library, typed)],
        photo__in=photo_ids,
        revision__gt=revision,
        origin=Statement.Origin.PERSON,
    )
    return set(said.exclude(verdict__in=Statement.POSITIVE).values_list("photo", flat=True))
