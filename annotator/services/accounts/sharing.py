"""Links that show one album to people without an account."""

import secrets
from datetime import datetime

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotator.errors import Refused
from annotator.models import Album, Library, Photo, ShareLink
from annotator.queries.album_order import album_photos
from annotator.queries.search.results import Results
from annotator.wording import storable


def share(
    album: Album,
    expires: datetime | None = None,
    show_location: bool = False,
    made_by: User | None = None,
) -> ShareLink:
    if expires and expires <= timezone.now():
        raise Refused("The expiry must be in the future.")
    secret = secrets.token_urlsafe(24)
    return album.links.create(
        secret=secret, expires=expires, show_location=show_location, made_by=made_by
    )


def revoke(link: ShareLink) -> None:
    link.delete()


def working_links() -> QuerySet[ShareLink]:
    return ShareLink.objects.filter(Q(expires=None) | Q(expires__gt=timezone.now())).order_by("id")


def links_of(library: Library) -> QuerySet[ShareLink]:
    return working_links().filter(album__library=library).select_related("album", "made_by")


def shared_albums(library: Library) -> set[int]:
    return set(links_of(library).values_list("album", flat=True))


def find(secret: str) -> ShareLink | None:
    return working_links().filter(secret=storable(secret)).select_related("album__library").first()


def listing(link: ShareLink) -> Results:
    return album_photos(link.album)


def photos_of(link: ShareLink) -> QuerySet[Photo]:
    """All that the link gives access to."""
    return link.album.library.photos.filter(
        state=Photo.State.LIVE, hidden=False, album_entries__album=link.album_id
    )
