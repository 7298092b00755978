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
        from annotator.queries.access import photos_of
        from annotator.queries.work.backlog import backlog_of
        from annotator.services.backup import restoring
        from annotator.services.editing import photos_phrase

        with restoring.located(options["source"]) as path, status_line() as show:
            manifest, libraries = restoring.restore(
                path, options["library"], options["overwrite"], lambda _, step: show(step)
            )
        self.say(f"Restored the backup of {manifest.created}.")
        for library, uploads in libraries.items():
            photos = photos_of(library).count() + uploads.newer
            left = backlog_of(library).photos_left
            waiting = f", of which {left:,} will be analysed once Tagkin runs" if left else ""
            self.say(f"{library}: {photos_phrase(photos)}{waiting}.")
            if uploads.newer:
                self.say(f"  Uploads taken in that are newer than the backup: {uploads.newer:,}.")
            if uploads.gone:
                self.say(f"  Uploads whose original is gone, marked offline: {uploads.gone:,}.")
            names = library.memberships.values_list("user__username", flat=True)
            self.say(f"  Members: {', '.join(sorted(names)) or 'none'}.")
