"""All keywords, and the page of each."""

from dataclasses import dataclass
from operator import attrgetter

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from annotator.errors import Refused
from annotator.models import Library, Photo, Role
from annotator.queries.catalogue.catalogue import Catalogue, catalogue_of
from annotator.queries.catalogue.idle import is_idle
from annotator.queries.catalogue.vocabulary import Vocabulary, Word
from annotator.queries.keywords.covers import covers_of, samples_of
from annotator.queries.keywords.keyword_counts import Counted, by_path, counted, shown_words
from annotator.queries.keywords.listed import unlisted
from annotator.queries.keywords.quality import quality_of
from annotator.queries.search.known import in_use
from annotator.queries.work.backlog import encoder_notice
from annotator.services.keywords import arranging
from annotator.views.guards import LibraryRequest, done, library_view
from annotator.views.params import ids, page_of, word_at, word_named, word_to_arrange
from annotator.wording import fold

PAGE, SAMPLE, CHILDREN = 120, 12, 200


@dataclass(frozen=True)
class Card:
    keyword: Counted
    cover: Photo | None
    # The names above it, from the root.
    above: tuple[str, ...]
    synonyms: list[str]


def _cards(catalogue: Catalogue, keywords: list[Counted]) -> list[Card]:
    vocabulary = catalogue.vocabulary
    return [
        Card(
            one,
            cover,
            vocabulary.levels(one.word.id)[:-1],
            [synonym.name for synonym in vocabulary.synonyms.get(one.word.id, ())],
        )
        for one, cover in zip(keywords, covers_of(catalogue, keywords), strict=True)
    ]


def _all_names(vocabulary: Vocabulary) -> dict[int, str]:
    """By keyword: its folded path, synonyms and former names, a line each."""
    if "all names" not in vocabulary.memo:
        paths: dict[int | None, str] = {}
        names = {}
        for word in by_path(vocabulary):
            paths[word.id] = f"{paths[word.parent_id]}|{word.key}" if word.parent_id else word.key
            others = (other.key for other in vocabulary.other_names(word.id))
            names[word.id] = "\n".join([paths[word.id], *others])
        vocabulary.memo["all names"] = names
    found: dict[int, str] = vocabulary.memo["all names"]
    return found


def _with_parents(words: list[Word], vocabulary: Vocabulary) -> set[int]:
    ids = {word.id for word in words}
    parents = {word.parent_id for word in words if word.parent_id} - ids
    return ids | {word.id for parent in parents for word in vocabulary.lineage(parent)}


@library_view(Role.VIEWER)
def keywords(request: LibraryRequest, library: Library) -> HttpResponse:
    catalogue = catalogue_of(library)
    vocabulary, typed = catalogue.vocabulary, fold(request.GET.get("filter", ""))
    is_tree, whose = request.GET.get("view") == "tree", request.GET.get("whose", "")
    found = shown_words(catalogue)
    used = in_use(catalogue, found)
    kinds = {
        "own": [word for word in used if not word.is_starter],
        "starter": [word for word in used if word.is_starter],
        "unused": [word for word in found if word.dormant and is_idle(catalogue, word)],
    }
    counts = {kind: len(words) for kind, words in kinds.items()}
    # Thousands of blank covers would bury the keywords in use.
    matching = kinds.get(whose, found if typed or is_tree or not used else used)
    if typed:
        names = _all_names(vocabulary)
        matching = [word for word in matching if typed in names[word.id]]
    if is_tree:
        needed = _with_parents(matching, vocabulary)
        shown = sorted((word for word in found if word.id in needed), key=attrgetter("is_starter"))
    else:
        totals = {word.id: counted(catalogue, word).total for word in used}
        shown = sorted(matching, key=lambda word: (word.is_starter, -totals.get(word.id, -1)))
    page = page_of(request, shown, PAGE)
    context = {
        "page": page,
        "cards": _cards(catalogue, [counted(catalogue, word) for word in page]),
        "unlisted": len(unlisted(vocabulary)) if library.held_to_list else 0,
        "counts": counts,
        "is_tree": is_tree,
        "whose": whose if whose in counts else "",
        "notice": "" if any(counts.values()) else encoder_notice(),
    }
    return render(request, "curate/keywords.html", context)


@library_view(Role.VIEWER)
def keyword(request: LibraryRequest, library: Library, keyword_id: int) -> HttpResponse:
    word, catalogue = word_at(library, keyword_id), catalogue_of(library)
    vocabulary, keyword = catalogue.vocabulary, counted(catalogue, word)
    children = sorted(
        vocabulary.children.get(word.id, ()), key=lambda one: (is_idle(catalogue, one), one.key)
    )
    given, suggested = samples_of(catalogue, word, SAMPLE)
    context = {
        "word": word,
        "keyword": keyword,
        "above": vocabulary.lineage(word.id)[:-1],
        "parent": vocabulary.path(word.parent_id) if word.parent_id else "",
        "children": [counted(catalogue, child) for child in children[:CHILDREN]],
        "more_children": len(children[CHILDREN:]),
        "synonyms": vocabulary.synonyms.get(word.id, []),
        "former_names": vocabulary.former_paths(word.id),
        "quality": quality_of(library, word),
        "queries": {mode: f"keyword:{keyword.term} is:{mode}" for mode in ("given", "suggested")},
        "given": [(photo, None) for photo in given],
        "suggested": suggested,
        "notice": encoder_notice(),
    }
    return render(request, "curate/keyword.html", context)


@library_view(Role.EDITOR, ["POST"])
def arrange(request: LibraryRequest, library: Library, keyword_id: int) -> HttpResponse:
    user, name = request.user, request.POST.get("name", "")
    word_to_arrange(library, keyword_id)
    to = reverse("keyword", args=[library.pk, keyword_id])
    match request.POST.get("action"):
        case "rename":
            change = arranging.rename(library, user, keyword_id, name)
        case "nest":
            change = arranging.nest(library, user, keyword_id, name)
        case "merge":
            into = word_named(library, name).id
            change = arranging.merge(library, user, keyword_id, into)
        case "add synonym":
            change = arranging.add_synonym(library, user, keyword_id, name)
        case "remove synonym":
            synonym_id = next(iter(ids(request.POST, "synonym")), 0)
            change = arranging.remove_synonym(library, user, synonym_id)
        case "export" | "do not export" as mark:
            change = arranging.set_exported(library, user, keyword_id, mark == "export")
        case "delete":
            change = arranging.delete(library, user, keyword_id)
            to = reverse("keywords", args=[library.pk])
        case _:
            raise Refused("That is not something that can be done to a keyword.")
    return done(request, change, to)
