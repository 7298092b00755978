from typing import Any

from django.core.management import CommandParser

from annotator.management.base import TagkinCommand


class Command(TagkinCommand):
    help = "Print a new API token for an account."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user", metavar="USER")
        parser.add_argument("--name", default="Command line", help="shown on the account page")

    def handle(self, *args: Any, **options: Any) -> None:
        from annotator.services.accounts import tokens, users

        self.stdout.write(tokens.create(users.user_named(options["user"]), options["name"])[1])
