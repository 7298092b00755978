"""A library's keyword list: in, out, and the keywords that are not on it."""

from django.http import HttpResponse
from django.shortcuts import render

from annotator.errors import Refused
from annotator.models import Library, Role
from annotator.queries.catalogue.catalogue import catalogue_of
from annotator.queries.keywords import listed
from annotator.queries.keywords.keyword_counts import counted
from annotator.services.keywords import arranging, held_list, keyword_lists
from annotator.tables import CODE_PAGES
from annotator.views.attachments import saved_as
from annotator.views.guards import LibraryRequest, done, library_view, with_toast
from annotator.views.params import ids, page_of, whole_number, word_at, word_to_arrange

# Each row of a page is compared with every listed name.
PAGE, FIRST_ENTRIES, LEFT_OUT_SHOWN = 10, 12, 200


@library_view(Role.VIEWER)
def keyword_list(request: LibraryRequest, library: Library) -> HttpResponse:
    catalogue = catalogue_of(library)
    vocabulary = catalogue.vocabulary
    count = sum(word.listed for word in vocabulary.live.values())
    outside = listed.unlisted(vocabulary) if count else []
    page = page_of(request, sorted(outside, key=lambda word: -word.id), PAGE)
    context = {
        "count": count,
        "page": page,
        "namesakes": len(listed.namesakes(vocabulary)) if outside else 0,
        "outside": [
            (counted(catalogue, word), [(one, vocabulary.path(one.id)) for one in near])
            for word in page
            for near in [listed.nearest(vocabulary, word.name, 2)]
        ],
        "code_pages": CODE_PAGES,
    }
    return render(request, "curate/keyword_list.html", context)


@library_view(Role.VIEWER)
def download(request: LibraryRequest, library: Library) -> HttpResponse:
    headers = saved_as("Keywords.txt")
    return HttpResponse(listed.as_text(library), "text/plain; charset=utf-8", headers=headers)


@library_view(Role.EDITOR, ["POST"])
def upload(request: LibraryRequest, library: Library) -> HttpResponse:
    """The page sends the file for the preview, and again to apply it."""
    template, encoding = "curate/keyword_list_report.html", request.POST.get("encoding")
    try:
        if "file" not in request.FILES:
            raise Refused("Choose a file.")
        entries = keyword_lists.read_upload(request.FILES.getlist("file")[0], encoding)
    except Refused as error:
        return render(request, template, {"error": error})
    if "apply" in request.POST:
        plan, change = keyword_lists.apply(library, request.user, entries)
    else:
        plan, change = keyword_lists.preview(library, entries), None
    context = {
        "plan": plan,
        "is_applied": change is not None,
        "first": entries[:FIRST_ENTRIES],
        "left_out": plan.left_out[:LEFT_OUT_SHOWN],
    }
    response = render(request, template, context)
    return with_toast(response, change) if change else response


@library_view(Role.EDITOR, ["POST"])
def change(request: LibraryRequest, library: Library) -> HttpResponse:
    user, given = request.user, request.POST
    if "name" in given:
        return done(request, held_list.add_name(library, user, given["name"]))
    if "namesakes" in given:
        return done(request, arranging.merge_namesakes(library, user))
    if "into" in given:
        word = word_to_arrange(library, whole_number(given.get("keyword")))
        into = word_at(library, whole_number(given["into"]))
        return done(request, arranging.merge(library, user, word.id, into.id))
    chosen = None if "all" in given else ids(given, "keyword")
    return done(request, held_list.add_present(library, user, chosen))


@library_view(Role.ADMINISTRATOR, ["POST"])
def hold(request: LibraryRequest, library: Library) -> HttpResponse:
    held = bool(request.POST.get("held"))
    held_list.hold(library, held)
    return done(request, f"{'Only listed keywords' if held else 'Any keyword'} can be typed now.")
