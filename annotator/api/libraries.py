"""The caller's account, libraries and their members."""

from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from annotator.api.operations import Account, Call, Shape, operation
from annotator.api.shapes import Named, Paging, RoleField, page_of, paged
from annotator.models import Role
from annotator.queries import access
from annotator.services.accounts import libraries, members, tokens, users
from annotator.views.addresses import public_url


class Me(Shape):
    id = s.IntegerField()
    username = s.CharField()
    server_administrator = s.BooleanField(source="is_superuser")


class Password(Shape):
    password = s.CharField(max_length=4096, trim_whitespace=False)


class Confirmation(Shape):
    name = s.CharField(max_length=200, help_text="The name of what is to be deleted.")


class Token(Named):
    id = s.IntegerField()
    created = s.DateTimeField()
    last_used = s.DateTimeField(allow_null=True, help_text="To the hour.")


class Library(Named):
    id = s.IntegerField()
    role = RoleField(help_text="The caller's.")
    method = s.CharField()
    use_starter_words = s.BooleanField()
    paused = s.BooleanField()


class LibrarySettings(Shape):
    name = s.CharField(max_length=libraries.MAX_NAME, required=False)
    use_starter_words = s.BooleanField(required=False)
    paused = s.BooleanField(required=False, help_text="Holds the library's background work.")


class MemberRole(Shape):
    role = RoleField()


class Member(MemberRole):
    user_id = s.IntegerField()
    username = s.CharField(source="user.username")


class Invite(MemberRole):
    note = s.CharField(max_length=users.MAX_NOTE, allow_blank=True, default="")


class Invitation(MemberRole):
    id = s.IntegerField()
    note = s.CharField(allow_blank=True)
    expires = s.DateTimeField()


class NewInvitation(Invitation):
    url = s.CharField(help_text="Works once, and is given only here.")


@operation(Account.ANY, gives=Me)
def get_account(call: Call) -> Any:
    """Who the token belongs to."""
    return call.user


@operation(Account.ANY, Password)
def delete_own_account(call: Call) -> None:
    """Delete your account, with its tokens and shared links.

    What you tagged and uploaded stays. The last administrator of a library or the server cannot.
    """
    users.delete_own(call.user, call.given["password"], call.request._request)


@operation(Account.SERVER_ADMINISTRATOR, Paging, page_of(Me))
def list_accounts(call: Call) -> Any:
    """List the server's accounts."""
    return paged(call, User.objects.order_by("id"))


@operation(Account.SERVER_ADMINISTRATOR, Confirmation)
def delete_account(call: Call, user_id: int) -> None:
    """Delete someone's account, with its tokens and shared links."""
    users.delete_other(get_object_or_404(User, pk=user_id), call.given["name"], call.user)


@operation(Account.ANY, Paging, page_of(Token))
def list_tokens(call: Call) -> Any:
    """List your tokens.

    A token cannot make another or change the password, so revoking it ends what it can do.
    """
    return paged(call, call.user.api_tokens.all())


@operation(Account.ANY)
def revoke_token(call: Call, token_id: int) -> None:
    """Revoke one of your tokens."""
    tokens.revoke(get_object_or_404(call.user.api_tokens, pk=token_id))


@operation(Account.ANY, Paging, page_of(Library))
def list_libraries(call: Call) -> Any:
    """List the libraries that you can open."""
    page = paged(call, access.libraries_of(call.user))
    roles = members.roles_of(call.user)
    return {**page, "results": [{**vars(one), "role": roles[one.pk]} for one in page["results"]]}


@operation(Account.SERVER_ADMINISTRATOR, Named, Library, 201)
def create_library(call: Call) -> Any:
    """Make a library."""
    return {**vars(libraries.create(call.given["name"], call.user)), "role": Role.ADMINISTRATOR}


@operation(Role.VIEWER, gives=Library)
def get_library(call: Call) -> Any:
    """A library's settings."""
    return {**vars(call.library), "role": members.roles_of(call.user)[call.library.pk]}


@operation(Role.ADMINISTRATOR, LibrarySettings, Library)
def edit_library(call: Call) -> Any:
    """Rename a library, switch its starter words, or pause and resume its work."""
    setters: dict[str, Any] = {
        "name": libraries.rename,
        "use_starter_words": libraries.use_starter_words,
        "paused": libraries.pause,
    }
    with transaction.atomic():
        for name, value in call.given.items():
            setters[name](call.library, value)
    return get_library.function(call)


@operation(Role.ADMINISTRATOR, Confirmation)
def delete_library(call: Call) -> None:
    """Delete a library for good, with its uploads. Files in server folders are not touched."""
    libraries.delete(call.library, call.given["name"])


@operation(Role.ADMINISTRATOR, Paging, page_of(Member))
def list_members(call: Call) -> Any:
    """List the members."""
    return paged(call, members.members_of(call.library))


@operation(Role.ADMINISTRATOR, MemberRole, Member)
def set_role(call: Call, user_id: int) -> Any:
    """Change a member's role."""
    members.set_role(call.library, call.user, user_id, call.given["role"])
    return get_object_or_404(members.members_of(call.library), user=user_id)


@operation(Role.ADMINISTRATOR)
def remove_member(call: Call, user_id: int) -> None:
    """Remove a member, and revoke the shared links that they made."""
    member = get_object_or_404(call.library.memberships, user=user_id)
    members.set_role(call.library, call.user, member.user_id, None)


@operation(Role.ADMINISTRATOR, Paging, page_of(Invitation))
def list_invitations(call: Call) -> Any:
    """List the invitations that are still open."""
    return paged(call, users.open_invitations(call.library))


@operation(Role.ADMINISTRATOR, Invite, NewInvitation, 201)
def invite(call: Call) -> Any:
    """Make an invitation link."""
    invitation, path = users.invite(call.library, **call.given)
    return {**vars(invitation), "url": public_url(call.request, path)}


@operation(Role.ADMINISTRATOR)
def withdraw_invitation(call: Call, invitation_id: int) -> None:
    """Withdraw an invitation."""
    users.withdraw(get_object_or_404(call.library.invitations, pk=invitation_id))
