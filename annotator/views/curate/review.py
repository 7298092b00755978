"""Teaching a keyword, and answering its suggestions."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from annotator.errors import Refused
from annotator.models import Library, Photo, Role
from annotator.queries.catalogue.vocabulary import Word
from annotator.queries.keywords import review as reviews
from annotator.queries.keywords.quality import quality_of
from annotator.queries.work.backlog import encoder_notice
from annotator.services.tagger import reviewing
from annotator.views.guards import (
    LibraryRequest,
    done,
    drawn_at,
    from_script,
    library_view,
    tell_next_page,
    with_toast,
)
from annotator.views.params import ids, word_at
from annotator.views.scopes import Scope

# Photos left unanswered stay away for this many more, and then may come round again.
MOST_SKIPPED = 240


@library_view(Role.EDITOR, ["GET", "POST"])
def review(request: LibraryRequest, library: Library, keyword_id: int) -> HttpResponse:
    if request.method != "POST":
        return render(request, "curate/review.html", _batch(request, library, keyword_id, []))
    word = word_at(library, keyword_id)
    said = {name: ids(request.POST, name) for name in ("confirmed", "rejected", "skipped")}
    rest = request.POST.get("rest", "")
    said[rest if rest in said else "skipped"] += ids(request.POST, "unanswered")
    change = None
    if said["confirmed"] or said["rejected"]:
        change = reviewing.answer(
            library, request.user, word.id, said["confirmed"], said["rejected"], drawn_at(request)
        )
    if not from_script(request):
        return done(request, change or "Nothing was answered.")
    context = _batch(request, library, keyword_id, said["skipped"][-MOST_SKIPPED:])
    suggests = any(question.shown for question in context["review"].questions)
    if context["scope"] and context["following"] and not suggests:
        if change:
            tell_next_page(request, change)
        following = _address(library, context["following"], context["scope"])
        response: HttpResponse = HttpResponseClientRedirect(following)
    else:
        response = render(request, "curate/review_batch.html", context)
    return with_toast(response, change) if change else response


def _batch(
    request: LibraryRequest, library: Library, keyword_id: int, skipped: list[int]
) -> dict[str, Any]:
    word = word_at(library, keyword_id)
    scope = Scope.of(request.GET)
    within = scope.within(library, request.user)[1] if scope.params() else None
    return {
        "word": word,
        "review": reviews.review(library, word, skipped=skipped, within=within),
        "following": reviews.next_keyword(library, word, within),
        "scope": scope.params(),
        "title": scope.title(library),
        "list_url": scope.listing.page_url(library.pk),
        "quality": quality_of(library, word),
        "skipped": skipped,
        "notice": encoder_notice(),
    }


def _address(library: Library, word: Word, scope: str) -> str:
    return reverse("review", args=[library.pk, word.id]) + (f"?{scope}" if scope else "")


@library_view(Role.EDITOR)
def review_first(request: LibraryRequest, library: Library) -> HttpResponse:
    """Leads to the first keyword that has suggestions among the photos."""
    scope = Scope.of(request.GET)
    if word := reviews.next_keyword(library, None, scope.within(library, request.user)[1]):
        return redirect(_address(library, word, scope.params()))
    tell_next_page(request, "These photos have no suggestions to review.")
    return redirect(scope.listing.page_url(library.pk))


@library_view(Role.EDITOR, ["GET", "POST"])
def teach(request: LibraryRequest, library: Library) -> HttpResponse:
    fields = request.POST if request.method == "POST" else request.GET
    photos = list(library.photos.filter(pk__in=ids(fields, "photo"), state=Photo.State.LIVE))
    name, error = fields.get("name", ""), ""
    if request.method == "POST":
        try:
            examples = [photo.pk for photo in photos]
            keyword_id, change = reviewing.start_undoably(library, request.user, name, examples)
            return done(request, change, reverse("review", args=[library.pk, keyword_id]))
        except Refused as refusal:
            error = str(refusal)
    context = {"photos": photos, "name": name, "error": error, "notice": encoder_notice()}
    return render(request, "curate/teach.html", context, status=400 if error else 200)
