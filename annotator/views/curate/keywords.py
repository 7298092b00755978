"""All keywords, and the page of each."""

from dataclasses import dataclass

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from annotator.errors import Refused
from annotator.models import Library, Photo, Role
from annotator.queries.catalogue.catalogue import Catalogue, catalogue_of
from annotator.queries.keywords.covers import covers_of, samples_of
from annotator.queries.keywords.keyword_counts import Counted, all_keywords, counted
from annotator.queries.keywords.quality import quality_of
from annotator.queries.work.backlog import encoder_notice
from annotator.services.keywords import arranging
from annotator.views.guards import LibraryRequest, done, library_view
from annotator.views.params import ids, page_of, word_at, word_named, word_to_arrange
from annotator.wording import fold

PAGE, SAMPLE = 120, 12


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


@library_view(Role.VIEWER)
def keywords(request: LibraryRequest, library: Library) -> HttpResponse:
    found, catalogue = all_keywords(library), catalogue_of(library)
    vocabulary, typed = catalogue.vocabulary, fold(request.GET.get("filter", ""))
    is_tree, whose = request.GET.get("view") == "tree", request.GET.get("whose", "")
    starter = sum(one.word.is_starter for one in found)
    counts = {"own": len(found) - starter, "starter": starter}

    def fits(one: Counted) -> bool:
        names = (fold(one.path), *(word.key for word in vocabulary.other_names(one.word.id)))
        return any(typed in name for name in names)

    if whose in counts:
        found = [one for one in found if one.word.is_starter == (whose == "starter")]
    matching = list(filter(fits, found)) if typed else found
    if is_tree:
        needed = {word.id for one in matching for word in vocabulary.lineage(one.word.id)}
        shown = sorted(
            (one for one in found if one.word.id in needed), key=lambda one: one.word.is_starter
        )
    else:
        shown = sorted(matching, key=lambda one: (one.word.is_starter, -one.total))
    page = page_of(request, shown, PAGE)
    context = {
        "page": page,
        "cards": _cards(catalogue, list(page)),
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
    children = sorted(vocabulary.children.get(word.id, ()), key=lambda child: child.key)
    given, suggested = samples_of(catalogue, word, SAMPLE)
    context = {
        "word": word,
        "keyword": keyword,
        "above": vocabulary.lineage(word.id)[:-1],
        "parent": vocabulary.path(word.parent_id) if word.parent_id else "",
        "children": [counted(catalogue, child) for child in children],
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
        case "delete":
            change = arranging.delete(library, user, keyword_id)
            to = reverse("keywords", args=[library.pk])
        case _:
            raise Refused("That is not something that can be done to a keyword.")
    return done(request, change, to)
