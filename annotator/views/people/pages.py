"""The People page, and the pages of a person and of a group."""

from itertools import islice
from typing import Any

import numpy as np
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from annotator.arrays import Rows
from annotator.models import Library, PendingWork, Role
from annotator.queries.people import listing
from annotator.queries.people.face_models import faces_notice
from annotator.queries.people.face_table import NONE
from annotator.queries.people.roster import Roster, roster_of
from annotator.queries.search.syntax import quote
from annotator.queries.work import pending
from annotator.views.guards import LibraryRequest, library_view
from annotator.views.params import page_of, whole_number, word_at

GROUPS, FACES, NAMED, OFFERS = 60, 200, 120, 60


@library_view(Role.VIEWER)
def people(request: LibraryRequest, library: Library) -> HttpResponse:
    roster, ignored = roster_of(library), "ignored" in request.GET
    start = min(max(whole_number(request.GET.get("from", "0")), 0), len(roster.faces))
    groups = list(islice(listing.unnamed_groups(roster, ignored), start, start + GROUPS + 1))
    is_front = not (ignored or start)
    context = {
        "named": page_of(request, listing.named_people(roster) if is_front else [], NAMED),
        "groups": groups[:GROUPS],
        "more": start + GROUPS if len(groups) > GROUPS else 0,
        "ignored": ignored,
        "any_ignored": roster.faces["ignored"].any(),
        "is_front": is_front,
        "notice": faces_notice(library),
        "waiting": pending.waiting(library, [PendingWork.Kind.FACES]).exists(),
    }
    return render(request, "people/people.html", context)


@library_view(Role.EDITOR)
def offers(request: LibraryRequest, library: Library) -> HttpResponse:
    """Loaded apart from the page, since it compares every keyword with every group."""
    found = listing.offers(roster_of(library))
    return render(request, "people/offers.html", {"offers": found[:OFFERS]})


def _tiles(request: LibraryRequest, roster: Roster, rows: Rows) -> dict[str, Any]:
    page, faces = page_of(request, range(len(rows)), FACES), roster.faces
    shown = rows[list(page)]
    photo_ids = roster.catalogue.columns["id"][faces["slot"][shown]]
    columns = (faces["id"][shown], photo_ids, faces["confidence"][shown])
    return {"page": page, "tiles": list(zip(*(one.tolist() for one in columns), strict=True))}


@library_view(Role.VIEWER)
def group(request: LibraryRequest, library: Library, number: int) -> HttpResponse:
    roster = roster_of(library)
    rows = listing.members(roster, number)
    if not len(rows):
        # It has been named since, perhaps in another tab.
        named = np.maximum(roster.named, roster.suggested)[roster.faces["group"] == number]
        if not len(named := named[named != NONE]):
            raise Http404("There is no such group.")
        return redirect("person", library.pk, int(np.bincount(named).argmax()))
    context = {
        "number": number,
        "size": len(rows),
        "cover_id": int(roster.faces["id"][rows[0]]),
        "ignored": roster.faces["ignored"][rows].any(),
        "resembling": listing.resembling_groups(roster, number),
    }
    return render(request, "people/group.html", context | _tiles(request, roster, rows))


@library_view(Role.VIEWER)
def person(request: LibraryRequest, library: Library, keyword_id: int) -> HttpResponse:
    word, roster = word_at(library, keyword_id), roster_of(library)
    named, suggested = listing.faces_of(roster, word.id)
    show_named = request.GET.get("show") == "named" or not len(suggested)
    path = roster.catalogue.vocabulary.path(word.id)
    context = {
        "word": word,
        "path": path,
        "query": f"keyword:{quote(path)}",
        "cover_id": int(roster.faces["id"][named[0]]) if len(named) else None,
        "counts": {"named": len(named), "suggested": len(suggested)},
        "show_named": show_named,
    }
    tiles = _tiles(request, roster, named if show_named else suggested)
    return render(request, "people/person.html", context | tiles)
