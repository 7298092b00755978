"""Who may see and change what. Pages and the API all ask here."""

from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404

from annotator.models import Library, Membership, Photo, Role

Visitor = User | AnonymousUser


def libraries_of(user: Visitor) -> QuerySet[Library]:
    if not isinstance(user, User) or not user.is_active:
        return Library.objects.none()
    if user.is_superuser:
        return Library.objects.all()
    return Library.objects.filter(memberships__user=user)


def open_library(user: Visitor, library_id: int, needs: Role) -> tuple[Library, Role]:
    """The library and the user's role in it. To an outsider it does not exist."""
    library = libraries_of(user).filter(pk=library_id).first()
    if library is None:
        raise Http404("There is no such library.")
    if user.is_superuser:
        return library, Role.ADMINISTRATOR
    role = Role(Membership.objects.values_list("role").get(library=library, user=user.pk)[0])
    if role < needs:
        raise PermissionDenied(f"This needs the {needs.label.lower()} role.")
    library.shows_hidden = role >= Role.EDITOR
    return library, role


def require_server_administrator(user: Visitor) -> None:
    if not (user.is_active and user.is_superuser):
        raise PermissionDenied("Only a server administrator can do this.")


def photos_of(library: Library) -> QuerySet[Photo]:
    """What a member can open: the library's photos, those in its trash included."""
    photos = library.photos.exclude(state=Photo.State.REMOVED)
    return photos if library.shows_hidden else photos.filter(hidden=False)
