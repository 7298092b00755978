"""A version's clusters, with their blobs and words."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from annotator.errors import Refused
from annotator.models import Library, Role
from annotator.queries.tagger.codebook import cluster_ids, entries
from annotator.views.guards import LibraryRequest, library_view
from annotator.views.params import page_of, version_at, word_named

CLUSTERS, BLOBS_OF_EACH, BLOBS_OF_ONE = 10, 7, 48


@library_view(Role.ADMINISTRATOR)
def codebook(request: LibraryRequest, library: Library, number: int) -> HttpResponse:
    version, typed = version_at(library, number), request.GET.get("keyword", "").strip()
    word, found, error = None, [], ""
    try:
        word = word_named(library, typed) if typed else None
        found = cluster_ids(version, word.id if word else None)
    except Refused as refusal:
        error = str(refusal)
    page = page_of(request, found, CLUSTERS)
    context = {
        "version": version,
        "word": word,
        "error": error,
        "page": page,
        "entries": entries(library, version, list(page), BLOBS_OF_EACH),
    }
    return render(request, "curate/codebook.html", context)


@library_view(Role.ADMINISTRATOR)
def cluster(request: LibraryRequest, library: Library, number: int, code: int) -> HttpResponse:
    version = version_at(library, number)
    only = [get_object_or_404(version.clusters, code=code).pk]
    page = page_of(request, range(entries(library, version, only, 0)[0].blob_count), BLOBS_OF_ONE)
    entry = entries(library, version, only, BLOBS_OF_ONE, (page.number - 1) * BLOBS_OF_ONE)[0]
    context = {"version": version, "entry": entry, "page": page}
    return render(request, "curate/cluster.html", context)
