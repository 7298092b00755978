"""Who a WebDAV request is from, and which library it is for."""

import base64
from contextlib import suppress

from axes.handlers.proxy import AxesProxyHandler
from django.contrib.auth.models import User
from django.contrib.auth.signals import user_login_failed
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from annotator.models import ApiToken, Library, Role, SentFile
from annotator.queries import access
from annotator.services.accounts import tokens, users
from annotator.views.addresses import public_url

ROOT = "/dav"


class LockedOut(Exception):
    pass


def token_of(request: HttpRequest) -> ApiToken | None:
    """From Basic credentials: the user's name, and a token. An account's password never works."""
    typed, secret = _credentials(request)
    if not (typed and secret):
        return None
    user = users.find_user(typed)
    name = users.throttled_name(typed)
    # Counted apart, so that a phone that keeps trying a revoked token does not lock the pages.
    own = {"username": f"{name} (WebDAV)"}
    if any(AxesProxyHandler.is_locked(request, one) for one in ({"username": name}, own)):
        raise LockedOut
    token = tokens.use(secret.strip())
    if token and token.user == user:
        return token
    user_login_failed.send(sender=__name__, credentials=own, request=request)
    return None


def _credentials(request: HttpRequest) -> tuple[str, str]:
    scheme, _, encoded = request.headers.get("Authorization", "").partition(" ")
    with suppress(ValueError):
        name, _, secret = base64.b64decode(encoded).decode(errors="replace").partition(":")
        if scheme.lower() == "basic" and name.isprintable():
            return name, secret
    return "", ""


def library_of(request: HttpRequest, token: ApiToken) -> Library:
    """The one that plain /dav/ stands for. It never becomes another for the same token."""
    created = token.dav_library
    if created is None:
        choices = _choices(token.user)
        if len(choices) != 1:
            raise PermissionDenied(_how_to_choose(request, choices))
        tokens.tie_to_library(token, choices[0])
        created = choices[0].created
    library = access.libraries_of(token.user).filter(created=created).order_by("id").first()
    if library is None:
        raise PermissionDenied("The library that this token has sent to is no longer open to you.")
    return access.open_library(token.user, library.pk, Role.EDITOR)[0]


def _choices(user: User) -> list[Library]:
    """Of the libraries that the user can add to, those sent to before, or else their own."""
    libraries = access.libraries_of(user).order_by("id")
    own = list(libraries.filter(memberships__user=user, memberships__role__gte=Role.EDITOR))
    editable = list(libraries) if user.is_superuser else own
    sent = SentFile.objects.filter(user=user)
    return [one for one in editable if sent.filter(library=one).exists()] or own or editable


def _how_to_choose(request: HttpRequest, libraries: list[Library]) -> str:
    if not libraries:
        return "This needs the editor role."
    listed = "; ".join(f"{public_url(request, _own_path(one))} for {one}" for one in libraries)
    return f"You have several libraries. Use the address of one: {listed}."


def _own_path(library: Library) -> str:
    return f"{ROOT}/@{library.pk}/"


def address_of(request: HttpRequest, user: User, library: Library) -> str:
    """What to type into an app."""
    is_only = access.libraries_of(user).count() == 1
    return public_url(request, f"{ROOT}/" if is_only else _own_path(library))
