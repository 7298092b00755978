from typing import Any

from django.core.management import CommandParser

from annotator.management.base import TagkinCommand


class Command(TagkinCommand):
    help = "Put a backup back, all of it or the library named, on SQLite or PostgreSQL."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("source", metavar="SOURCE", help="a backup, or a folder for its newest")
        parser.add_argument("--overwrite", action="store_true", help="replace what is here")

    def handle(self, *args: Any, **options: Any) -> None:
        from annotator.management.waiting import status_line
        from annotator.queries.work.backlog import backlog_of
        from annotator.services.backup import restoring
        from annotator.services.editing import photos_phrase

        with restoring.located(options["source"]) as path, status_line() as show:
            manifest, libraries = restoring.restore(
                path, options["library"], options["overwrite"], lambda _, step: show(step)
            )
        self.say(f"Restored the backup of {manifest.created}.")
        for library in libraries:
            left = backlog_of(library).photos_left
            waiting = f", of which {left:,} will be analysed once Tagkin runs" if left else ""
            self.say(f"{library}: {photos_phrase(library.slots_used)}{waiting}.")
