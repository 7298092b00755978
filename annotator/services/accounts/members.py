"""Changing who belongs to a library."""

from django.contrib.auth.models import User
from django.db.models import QuerySet

from annotator.errors import Refused
from annotator.models import Library, Membership, Role
from annotator.services.accounts import sharing
from annotator.services.editing import editing


def members_of(library: Library) -> QuerySet[Membership]:
    return library.memberships.select_related("user").order_by("-role", "user__username")


def set_role(library: Library, by: User, user_id: int, role: Role | None) -> int:
    """None takes the member out. What they tagged and uploaded stays.

    Returns how many shared links this revoked.
    """
    with editing(library):
        member = library.memberships.filter(user=user_id).first()
        if member is None:
            return 0
        administrators = library.memberships.filter(role=Role.ADMINISTRATOR)
        if member.role == Role.ADMINISTRATOR and role != Role.ADMINISTRATOR:
            if administrators.count() == 1 and not by.is_superuser:
                raise Refused(f"{library} needs an administrator. Appoint another one first.")
            # They could have kept a link with which to come back.
            library.invitations.all().delete()
        links = [] if role and role >= Role.EDITOR else sharing.links_of(library)
        ending = [link for link in links if is_at_stake(link.made_by_id, member)]
        for link in ending:
            sharing.revoke(link)
        if role is None:
            member.delete()
        else:
            library.memberships.filter(pk=member.pk).update(role=role)
        return len(ending)


def is_at_stake(maker_id: int | None, member: Membership) -> bool:
    """Whether a link ends with this member's right to share. One of unknown make may be theirs."""
    return maker_id == member.user_id or (maker_id is None and member.role >= Role.EDITOR)


def roles_of(user: User) -> dict[int, Role]:
    """By library id."""
    if user.is_superuser:
        return dict.fromkeys(Library.objects.values_list("id", flat=True), Role.ADMINISTRATOR)
    return {pk: Role(role) for pk, role in user.memberships.values_list("library", "role")}
