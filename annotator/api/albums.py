"""Albums and their shared links."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import reverse
from rest_framework import serializers as s

from annotator.api.operations import Call, Shape, operation
from annotator.api.shapes import (
    Change,
    Named,
    Paging,
    Selection,
    id_field,
    page_of,
    paged,
    selected,
)
from annotator.models import Album as AlbumRow
from annotator.models import Role, ShareLink
from annotator.queries.search.search import search
from annotator.services.accounts import sharing
from annotator.services.photos import album_layout, albums
from annotator.views.addresses import public_url
from annotator.views.params import album_at


class Album(Named):
    id = s.IntegerField()
    created = s.DateTimeField()
    order = s.ChoiceField(AlbumRow.Order.values)
    cover_id = s.IntegerField(
        allow_null=True, help_text="The photo that was chosen. It counts while the album shows it."
    )


class AlbumOrder(Shape):
    order = s.ChoiceField(AlbumRow.Order.values)


class AlbumCover(Shape):
    photo_id = id_field(allow_null=True, help_text="Null lets the newest photo stand for it.")


class AlbumMove(Selection):
    side = s.ChoiceField(["before", "after"])
    beside_id = id_field(required=False, help_text="A photo. Without it, all the others.")


class AlbumDetails(Album):
    count = s.IntegerField()


class Sharing(Shape):
    expires = s.DateTimeField(allow_null=True, default=None)
    show_location = s.BooleanField(
        default=False, help_text="Also gives out the originals, with all their metadata."
    )


class Link(Sharing):
    id = s.IntegerField()
    created = s.DateTimeField()
    album_id = s.IntegerField()
    made_by = s.CharField(allow_null=True, help_text="A user name; null if it is not known.")
    url = s.SerializerMethodField()

    def get_url(self, link: ShareLink) -> str:
        return public_url(self.context["request"], reverse("shared", args=[link.secret]))


@operation(Role.VIEWER, Paging, page_of(Album))
def list_albums(call: Call) -> Any:
    """List the albums."""
    return paged(call, call.library.albums.all())


@operation(Role.EDITOR, Named, Album, 201)
def create_album(call: Call) -> Any:
    """Make an album, or get the one of that name."""
    return albums.create(call.library, call.given["name"])


@operation(Role.VIEWER, gives=AlbumDetails)
def get_album(call: Call, album_id: int) -> Any:
    """An album. `list_photos` with `album` gives its photos."""
    return {
        **vars(album_at(call.library, album_id)),
        "count": search(call.library, album_id=album_id).count,
    }


@operation(Role.EDITOR, Named, Album)
def rename_album(call: Call, album_id: int) -> Any:
    """Rename an album."""
    album = album_at(call.library, album_id)
    albums.rename(album, call.given["name"])
    return album


@operation(Role.EDITOR, gives=Change)
def delete_album(call: Call, album_id: int) -> Any:
    """Delete an album. Its photos stay in the library."""
    return albums.delete(album_at(call.library, album_id), call.user)


@operation(Role.EDITOR, Selection, Change)
def add_to_album(call: Call, album_id: int) -> Any:
    """Add photos to an album."""
    return albums.add(album_at(call.library, album_id), call.user, selected(call))


@operation(Role.EDITOR, Selection, Change)
def remove_from_album(call: Call, album_id: int) -> Any:
    """Remove photos from an album."""
    return albums.remove(album_at(call.library, album_id), call.user, selected(call))


@operation(Role.EDITOR, AlbumCover, Change)
def set_album_cover(call: Call, album_id: int) -> Any:
    """Choose an album's cover."""
    album = album_at(call.library, album_id)
    return album_layout.set_cover(album, call.user, call.given["photo_id"])


@operation(Role.EDITOR, AlbumOrder, Change)
def sort_album(call: Call, album_id: int) -> Any:
    """Choose an album's order, for its page and its links."""
    return album_layout.set_order(album_at(call.library, album_id), call.user, call.given["order"])


@operation(Role.EDITOR, AlbumMove, Change)
def move_in_album(call: Call, album_id: int) -> Any:
    """Move photos within an album.

    They keep their order among themselves, and the album's order becomes `manual`.
    """
    album, after = album_at(call.library, album_id), call.given["side"] == "after"
    return album_layout.move(album, call.user, selected(call), call.given.get("beside_id"), after)


@operation(Role.EDITOR, Paging, page_of(Link))
def list_links(call: Call, album_id: int) -> Any:
    """List an album's links that still work."""
    return paged(
        call, sharing.links_of(call.library).filter(album=album_at(call.library, album_id))
    )


@operation(Role.EDITOR, Paging, page_of(Link))
def list_all_links(call: Call) -> Any:
    """List the links to any album that still work."""
    return paged(call, sharing.links_of(call.library))


@operation(Role.EDITOR, Sharing, Link, 201)
def share_album(call: Call, album_id: int) -> Any:
    """Make a link that shows the album to anyone who has it."""
    return sharing.share(album_at(call.library, album_id), **call.given, made_by=call.user)


@operation(Role.EDITOR)
def revoke_link(call: Call, album_id: int, link_id: int) -> None:
    """Revoke a link."""
    sharing.revoke(get_object_or_404(album_at(call.library, album_id).links, pk=link_id))
