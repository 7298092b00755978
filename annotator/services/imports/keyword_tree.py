"""Brings a catalogue's keywords into a library, before any photo is given them."""

from collections import Counter
from collections.abc import Iterable

from annotator.importers.entries import Contents, Entry
from annotator.models import ImportedCatalogue, Keyword, Library
from annotator.queries.bulk import chunks
from annotator.queries.catalogue.vocabulary import LEVEL_SEPARATOR, vocabulary_of
from annotator.queries.keywords.list_plans import plan_for
from annotator.services.editing import Edit
from annotator.services.imports.records import path_text
from annotator.services.imports.report import Report
from annotator.services.keywords import arranging, keyword_lists, keyword_paths
from annotator.wording import fold

AT_ONCE = 500


def describe(library: Library, contents: Contents, report: Report) -> None:
    plan = plan_for(vocabulary_of(library), contents.keywords, listed=False)
    report.count(Counter({"synonyms": len(plan.synonyms), "export marks": plan.marks}))
    for name, reason in plan.left_out:
        report.omit(f"A keyword or synonym stays as it is in this library. {reason}.", name)


def add_list(edit: Edit, catalogue: ImportedCatalogue, contents: Contents, report: Report) -> None:
    keyword_lists.add(edit, contents.keywords)
    now = {(path_text(one.levels), fold(it)) for one in contents.keywords for it in one.synonyms}
    for path, key in {*map(tuple, catalogue.synonyms)} - now:
        word = edit.vocabulary.at(path.split(LEVEL_SEPARATOR))
        for synonym in edit.vocabulary.synonyms.get(word.id, ()) if word else ():
            if synonym.key == key:
                arranging.free(edit, synonym)
                report.count(Counter(["synonyms"]))
    catalogue.synonyms = sorted(now)
    catalogue.save(update_fields=["synonyms"])


def lacking(library: Library, entries: Iterable[Entry]) -> list[list[list[str]]]:
    """The levels of the entries' keywords that are not yet the library's own, a few at a time."""
    paths = {
        path
        for entry in entries
        for paths in (entry.keywords, entry.rejected, [face.person for face in entry.faces or ()])
        for path in paths or ()
    }
    vocabulary, settled = vocabulary_of(library), (Keyword.State.OWN, Keyword.State.DELETED)
    every = (text.split(LEVEL_SEPARATOR) for text in sorted(map(path_text, paths)) if text)
    new = (it for it in every if not ((word := vocabulary.at(it)) and word.state in settled))
    return list(chunks(new, AT_ONCE))


def make(edit: Edit, paths: list[list[str]]) -> None:
    for levels in paths:
        keyword_paths.keyword_at(edit, levels, revive=False)
