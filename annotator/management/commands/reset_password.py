import sys
from getpass import getpass
from typing import Any

from django.core.management import CommandParser

from annotator.errors import Refused
from annotator.management.base import TagkinCommand


class Command(TagkinCommand):
    help = "Set an account's password, typed or from standard input."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user", metavar="USER")
        parser.add_argument("--keep-tokens", action="store_true", help="do not revoke API tokens")

    def handle(self, *args: Any, **options: Any) -> None:
        from annotator.services.accounts import users

        user = users.user_named(options["user"])
        if sys.stdin.isatty():
            password = getpass(f"New password for {user.username}: ")
            if getpass("Once more: ") != password:
                raise Refused("The two passwords differ.")
        else:
            password = sys.stdin.readline().rstrip("\r\n")
        revoked = users.set_password(user, password, options["keep_tokens"])
        self.say(f"{user.username} has a new password, and is signed out everywhere.")
        if revoked:
            self.say(f"API tokens revoked: {revoked}. --keep-tokens would have spared them.")
        if count := user.api_tokens.count():
            self.say(f"API tokens that still work: {count}. They are on the account page.")
