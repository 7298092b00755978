"""Accounts, and the one-time links that create them and let them into a library."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth import authenticate, password_validation
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from annotator.errors import Refused
from annotator.models import Invitation, Library, Role
from annotator.services.accounts import members
from annotator.services.accounts.libraries import first_library
from annotator.wording import fold, tidy

INVITATION_LIFE = timedelta(days=7)
MAX_NOTE = 100
USED = "This link has been used, withdrawn or has expired."


def digest(secret: str) -> str:
    """Secrets are long and random, so a fast hash keeps a stolen database from giving them away."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def has_server_administrator() -> bool:
    return User.objects.filter(is_superuser=True, is_active=True).exists()


def setup_path() -> str | None:
    """A new one-time link that creates the administrator; None once there is one."""
    return None if has_server_administrator() else invite(None, Role.ADMINISTRATOR)[1]


def invite(library: Library | None, role: Role, note: str = "") -> tuple[Invitation, str]:
    """The invitation and the path of its link, which cannot be had again."""
    if len(tidy(note)) > MAX_NOTE:
        raise Refused(f"A note can have at most {MAX_NOTE} characters.")
    secret, now = secrets.token_urlsafe(32), timezone.now()
    Invitation.objects.filter(expires__lte=now).delete()
    invitation = Invitation.objects.create(
        library=library,
        role=role,
        note=tidy(note),
        secret_hash=digest(secret),
        expires=now + INVITATION_LIFE,
    )
    return invitation, f"/join/{secret}/"


def open_invitations(library: Library) -> QuerySet[Invitation]:
    return library.invitations.filter(expires__gt=timezone.now()).order_by("id")


def find_invitation(secret: str) -> Invitation | None:
    found = Invitation.objects.filter(secret_hash=digest(secret), expires__gt=timezone.now())
    invitation = found.select_related("library").first()
    if invitation and invitation.library is None and has_server_administrator():
        return None
    return invitation


def withdraw(invitation: Invitation) -> None:
    invitation.delete()


def accept(invitation: Invitation, user: User) -> Library:
    """Use the invitation up, and save the user if new. A member's role is never lowered."""
    is_setup = invitation.library is None
    with transaction.atomic():
        # Every start of the server prints a setup link, and the first to be used ends them all.
        # Of two requests at once, only one finds something to delete.
        spent = Invitation.objects.filter(Q(library=None) if is_setup else Q(pk=invitation.pk))
        if not spent.delete()[0] or (is_setup and has_server_administrator()):
            raise Refused(USED)
        if is_setup:
            user.is_superuser = user.is_staff = True
        if is_setup or user.pk is None:
            try:
                user.save()
            except IntegrityError:
                raise Refused("That name is taken.") from None
        library = invitation.library or first_library()
        library.memberships.get_or_create(user=user, defaults={"role": invitation.role})
        library.memberships.filter(user=user, role__lt=invitation.role).update(role=invitation.role)
    return library


def find_user(name: str) -> User | None:
    """Case is ignored, as phones capitalise; in Python, as SQLite folds ASCII only."""
    exact = User.objects.filter(username=tidy(name)).first()
    return exact or next((u for u in User.objects.all() if fold(u.username) == fold(name)), None)


def throttled_name(typed: str) -> str:
    """Every spelling of a name counts against the same limit, whether it exists or not."""
    user = find_user(typed)
    return user.username if user else typed.lower()[:150]


def user_named(name: str) -> User:
    """For commands, whose user may know who has an account."""
    if user := find_user(name):
        return user
    names = ", ".join(User.objects.order_by("id").values_list("username", flat=True))
    raise Refused(f'There is no account "{tidy(name)}". There are: {names or "none yet"}.')


def set_password(user: User, password: str, keep_tokens: bool = False) -> int:
    """Ends the user's sessions, and lifts any lock on signing in.

    Whoever knew the old one could have made a token. Returns how many were revoked.
    """
    from axes.utils import reset

    try:
        password_validation.validate_password(password, user)
    except ValidationError as error:
        raise Refused(" ".join(error.messages)) from None
    user.set_password(password)
    with transaction.atomic():
        user.save(update_fields=["password"])
        reset(username=user.username)
        return 0 if keep_tokens else user.api_tokens.all().delete()[0]


def delete_own(user: User, password: str, request: HttpRequest) -> None:
    """Wrong passwords count as they do when signing in."""
    if authenticate(request, username=user.username, password=password) != user:
        raise Refused("That is not your password. Nothing was deleted.")
    _delete(user, by=user)


def delete_other(user: User, typed_name: str, by: User) -> None:
    if user == by:
        raise Refused("Deleting your own account takes your password.")
    if fold(typed_name) != fold(user.username):
        raise Refused(f"Nothing was deleted. Type the account's name, {user}, to delete it.")
    _delete(user, by)


@transaction.atomic
def _delete(user: User, by: User) -> None:
    """With its tokens and links. What the person tagged and uploaded stays, under no name."""
    from axes.utils import reset

    # Locked, so that two cannot each count on the other.
    administrators = User.objects.select_for_update().filter(is_superuser=True, is_active=True)
    if list(administrators.order_by("id")) == [user]:
        raise Refused("This is the server's only administrator, and cannot be deleted.")
    for library in Library.objects.filter(memberships__user=user):
        members.set_role(library, by, user.pk, None)
    if user.is_superuser:
        # They could have made, and kept, any of these.
        Invitation.objects.all().delete()
    reset(username=user.username)
    User.objects.filter(pk=user.pk).delete()
