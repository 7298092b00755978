"""A spreadsheet's keywords count as typed, so a library that is held to its list checks them."""

from functools import cache

from annotator.errors import Refused
from annotator.importers.entries import Contents, Entry, Omission
from annotator.metadata.record import KeywordPath
from annotator.models import Library
from annotator.queries.catalogue.vocabulary import LEVEL_SEPARATOR, vocabulary_of
from annotator.queries.keywords.listed import meant
from annotator.services.imports.report import subject_of


def hold_to_list(library: Library, contents: Contents) -> None:
    """Put each keyword as the list has it. One that it lacks becomes an omission."""
    vocabulary = vocabulary_of(library)

    @cache
    def listed(path: KeywordPath) -> KeywordPath | Refused:
        try:
            return tuple(vocabulary.levels(meant(vocabulary, LEVEL_SEPARATOR.join(path)).id))
        except Refused as error:
            return error

    def held(entry: Entry, paths: tuple[KeywordPath, ...] | None) -> tuple[KeywordPath, ...] | None:
        found = [*map(listed, paths or ())]
        for error in (one for one in found if isinstance(one, Refused)):
            contents.omissions.append(Omission(str(error), subject_of(entry)))
        return tuple(one for one in found if not isinstance(one, Refused)) or None

    for entry in contents.entries:
        entry.keywords, entry.rejected = held(entry, entry.keywords), held(entry, entry.rejected)
