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
from annotator.views.params import album_at, page_of

PAGE = 100


@library_view(Role.EDITOR, methods=["GET", "POST"])
def share_album(request: LibraryRequest, library: Library, album_id: int) -> HttpResponse:
    album = album_at(library, album_id)
    if request.method == "POST":
        form = ShareForm(request.POST)
        if not form.is_valid():
            raise Refused("Choose when the link expires.")
        sharing.share(album, form.expiry(), form.cleaned_data["show_location"], request.user)
        return done(request, "Made a link", request.path)
    links = [
        (link, public_url(request, reverse("shared", args=[link.secret])))
        for link in sharing.links_of(library).filter(album=album).reverse()
    ]
    context = {"album": album, "links": links, "form": ShareForm()}
    return render(request, "share/links.html", context)


@library_view(Role.EDITOR, methods=["POST"])
def unshare_album(
    request: LibraryRequest, library: Library, album_id: int, link_id: int
) -> HttpResponse:
    album = album_at(library, album_id)
    sharing.revoke(get_object_or_404(album.links, pk=link_id))
    if "from_list" in request.POST:
        return done(request, "Revoked the link", reverse("shared_links", args=[library.pk]))
    return done(request, "Revoked the link", reverse("share_album", args=[library.pk, album.pk]))


@library_view(Role.EDITOR)
def shared_links(request: LibraryRequest, library: Library) -> HttpResponse:
    links = sharing.links_of(library).order_by("album__name", "-id")
    return render(request, "share/all_links.html", {"page": page_of(request, links, PAGE)})
