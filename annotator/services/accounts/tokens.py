"""API tokens. One acts as its user, and only its hash is kept."""

import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from annotator.errors import Refused
from annotator.models import ApiToken, Library
from annotator.services.accounts.users import digest
from annotator.wording import tidy

MAX_NAME = 100
# Recording every use would turn each read into a write.
USE_PRECISION = timedelta(hours=1)


def create(user: User, name: str) -> tuple[ApiToken, str]:
    """The token and its secret, which cannot be had again."""
    if not 0 < len(tidy(name)) <= MAX_NAME:
        raise Refused(f"A token's name needs from 1 to {MAX_NAME} characters.")
    secret = f"tagkin_{secrets.token_urlsafe(32)}"
    return user.api_tokens.create(name=tidy(name), secret_hash=digest(secret)), secret


def revoke(token: ApiToken) -> None:
    token.delete()


def tie_to_library(token: ApiToken, library: Library) -> None:
    ApiToken.objects.filter(pk=token.pk).update(dav_library=library.created)


def use(secret: str) -> ApiToken | None:
    found = ApiToken.objects.filter(secret_hash=digest(secret), user__is_active=True)
    token, now = found.select_related("user").first(), timezone.now()
    if token and (token.last_used is None or now - token.last_used > USE_PRECISION):
        found.update(last_used=now)
    return token
