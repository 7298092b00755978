"""Answers in keywording a shoot. Each gives the progress that follows; a worker teaches later."""

from collections.abc import Collection

from django.contrib.auth.models import User

from annotator.errors import Refused
from annotator.models import Change, Library
from annotator.queries.catalogue.vocabulary import LEVEL_SEPARATOR, vocabulary_of
from annotator.queries.shoots.progress import Progress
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
) -> tuple[Change, Progress]:
    """Give keywords, new or not. The first is then looked for among the other photos."""
    if not ticked:
        raise Refused("Tick the photos that get the keyword.")
    if not names:
        raise Refused("Type a keyword for the ticked photos.")
    change = tagging.tag(library, user, ticked, names)
    levels = keyword_paths.levels_of(names[0].lstrip(keyword_paths.ADDING))
    named = vocabulary_of(library).named(LEVEL_SEPARATOR.join(levels))
    if named:
        progress = progress.answering(named[0].id, set(shown) - set(ticked))
    return change, progress
