"""Making and revoking an album's links."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from annotator.errors import Refused
from annotator.models import Library, Role
from annotator.services.accounts import sharing
from annotator.views.accounts.forms import ShareForm
from annotator.views.addresses import public_url
from annotator.views.guards import LibraryRequest, done, library_view
from annotator.views.params import album_at


@library_view(Role.EDITOR, methods=["GET", "POST"])
def share_album(request: LibraryRequest, library: Library, album_id: int) -> HttpResponse:
    album = album_at(library, album_id)
    if request.method == "POST":
        form = ShareForm(request.POST)
        if not form.is_valid():
            raise Refused("Choose when the link expires.")
        sharing.share(album, form.expiry(), form.cleaned_data["show_location"])
        return done(request, "Made a link", request.path)
    links = [
        (link, public_url(request, reverse("shared", args=[link.secret])))
        for link in sharing.working_links().filter(album=album).reverse()
    ]
    context = {"album": album, "links": links, "form": ShareForm()}
    return render(request, "share/links.html", context)


@library_view(Role.EDITOR, methods=["POST"])
def unshare_album(
    request: LibraryRequest, library: Library, album_id: int, link_id: int
) -> HttpResponse:
    album = album_at(library, album_id)
    sharing.revoke(get_object_or_404(album.links, pk=link_id))
    return done(request, "Revoked the link", reverse("share_album", args=[library.pk, album.pk]))
