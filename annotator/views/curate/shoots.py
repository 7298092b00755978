"""Keyword this shoot."""

import numpy as np
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render

from annotator.models import Library, Role
from annotator.queries.catalogue.vocabulary import vocabulary_of
from annotator.queries.search.completion import split_keywords
from annotator.queries.shoots.progress import Progress
from annotator.queries.shoots.steps import MOST_SHOWN, PART, Kind, Shoot
from annotator.queries.work.backlog import encoder_notice
from annotator.services.keywords import shoots
from annotator.views.guards import LibraryRequest, done, drawn_at, library_view
from annotator.views.params import ids, whole_number, word_at
from annotator.views.scopes import Scope


@library_view(Role.EDITOR, ["GET", "POST"])
def shoot(request: LibraryRequest, library: Library) -> HttpResponse:
    """?at= is the progress. ?keyword= and ?left= choose a step other than the next.

    ?shown= draws an earlier page again, on which the first ?likely= photos came ticked.
    """
    scope, progress = Scope.of(request.GET), Progress.read(request.GET.get("at", ""))
    if request.method == "POST":
        return _answer(request, library, scope, progress)
    keyword = request.GET.get("keyword")
    word = vocabulary_of(library).current(whole_number(keyword)) if keyword else None
    catalogue, within = scope.within(library, request.user)
    part = Shoot(catalogue, np.flatnonzero(within), progress, word)
    shown, start = _shown(request.GET), 0
    likely = whole_number(request.GET.get("likely", "0"))
    if shown:
        step = part.again(word, shown, likely)
    elif word:
        step = part.about(word)
    elif "left" in request.GET:
        start = max(min(whole_number(request.GET["left"]), part.left - 1), 0)
        step = part.what_is_left(start)
    else:
        step = part.next_step()
    context = {
        "shoot": part,
        "step": step,
        "scope": scope.params(),
        "here": scope.params(at=str(part.progress)),
        "next_part": scope.params(at=str(part.next_part)) if part.next_part else "",
        "title": scope.title(library),
        "list_url": scope.listing.page_url(library.pk),
        "groups": max(part.groups - (step.kind == Kind.GROUP), 0),
        "start": start,
        "likely": likely if shown else step.ticked,
        "more_left": start + MOST_SHOWN if start + MOST_SHOWN < part.left else 0,
        "part_size": PART,
        "notice": encoder_notice(),
    }
    return render(request, "curate/shoot.html", context)


def _shown(fields: QueryDict) -> list[int]:
    numbers = filter(None, fields.get("shown", "").split(",")[:MOST_SHOWN])
    return list(dict.fromkeys(abs(whole_number(number[:15])) for number in numbers))


def _answer(
    request: LibraryRequest, library: Library, scope: Scope, progress: Progress
) -> HttpResponse:
    fields, user, since = request.POST, request.user, drawn_at(request)
    shown, ticked, offered = _shown(fields), ids(fields, "ticked"), ids(fields, "offered")
    word = word_at(library, whole_number(fields["keyword"])) if "keyword" in fields else None
    if "skip" in fields:
        progress = progress.skipping(word.id) if word else progress.setting_aside(offered or shown)
        return redirect(f"{request.path}?{scope.params(at=str(progress))}")
    names = split_keywords(fields.get("name", ""))
    if "guess" in fields:
        names = [vocabulary_of(library).path(word_at(library, whole_number(fields["guess"])).id)]
    if word and not names:
        rejected = set(offered) - set(ticked)
        change, progress = shoots.confirm(
            library, user, progress, word.id, shown, ticked, rejected, since
        )
    else:
        before = progress.skipping(word.id) if word else progress
        change, progress = shoots.name(library, user, before, names, shown, ticked, since)
    stay = "0" if fields.get("kind") == Kind.LEFT else ""
    return done(request, change, f"{request.path}?{scope.params(at=str(progress), left=stay)}")
