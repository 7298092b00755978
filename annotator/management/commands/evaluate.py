from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from annotator.errors import Refused
from annotator.evaluation import command
from annotator.management.base import TagkinCommand


class Command(TagkinCommand):
    help = "Train and score a method on a labelled table. No library is touched."
    uses_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        command.add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            command.run(
                options, settings.TAGKIN_HOME / "cache" / "evaluate", settings.TAGKIN_ENCODER
            )
        except ValueError as error:
            raise Refused(str(error)) from error
