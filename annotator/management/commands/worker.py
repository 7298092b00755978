from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from annotator.management.base import TagkinCommand, positive


class Command(TagkinCommand):
    help = "Run workers only, for a further machine. They serve every library."

    def add_arguments(self, parser: CommandParser) -> None:
        default = max(settings.TAGKIN_WORKERS, 1)
        parser.add_argument("--workers", type=positive, default=default, metavar="N")

    def handle(self, *args: Any, **options: Any) -> None:
        from annotator.management.supervising import Supervisor, run_until_stopped

        self.say(f"Running {options['workers']} workers. Ctrl-C stops them.")
        run_until_stopped(Supervisor(options["workers"]))
