"""Changing who belongs to a library."""

from django.contrib.auth.models import User
from django.db.models import QuerySet

from annotator.errors import Refused
from annotator.models import Library, Membership, Role
from annotator.services.editing import editing


def members_of(library: Library) -> QuerySet[Membership]:
    return library.memberships.select_related("user").order_by("-role", "user__username")


def set_role(library: Library, by: User, user_id: int, role: Role | None) -> None:
    """None takes the member out. What they tagged and uploaded stays."""
    with editing(library, wake=False):
        member = library.memberships.filter(user=user_id)
        administrators = library.memberships.filter(role=Role.ADMINISTRATOR)
        if role != Role.ADMINISTRATOR and administrators.filter(user=user_id).exists():
            if administrators.count() == 1 and not by.is_superuser:
                raise Refused("A library needs an administrator. Appoint another one first.")
            # They could have kept a link with which to come back.
            library.invitations.all().delete()
        if role is None:
            member.delete()
        else:
            member.update(role=role)


def roles_of(user: User) -> dict[int, Role]:
    """By library id."""
    if user.is_superuser:
        return dict.fromkeys(Library.objects.values_list("id", flat=True), Role.ADMINISTRATOR)
    return {pk: Role(role) for pk, role in user.memberships.values_list("library", "role")}
