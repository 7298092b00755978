"""A library's own settings."""

from django.http import HttpResponse
from django.shortcuts import render

from annotator.learning.zero_shot.starter import starter_words
from annotator.models import Library, Role
from annotator.queries.people.face_models import is_switched_on
from annotator.queries.work.backlog import encoder_notice
from annotator.services.accounts import libraries
from annotator.services.people import switching
from annotator.views.guards import LibraryRequest, done, library_view


@library_view(Role.ADMINISTRATOR, ["GET", "POST"])
def library_settings(request: LibraryRequest, library: Library) -> HttpResponse:
    if request.method == "POST":
        libraries.rename(library, request.POST.get("name", ""))
        libraries.use_starter_words(library, "starter" in request.POST)
        switching.switch(library, "faces" in request.POST)
        return done(request, "Saved.", request.path)
    context = {
        "starter_count": len(starter_words()),
        "notice": encoder_notice(),
        "finds_faces": is_switched_on(library),
    }
    return render(request, "curate/settings.html", context)
