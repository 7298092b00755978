from django.contrib.auth.models import User
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from annotator.models import ApiToken
from annotator.services.accounts import tokens


class BearerToken(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        token = tokens.use(key)
        if token is None:
            raise AuthenticationFailed("That token is unknown, or has been revoked.")
        return token.user, token
