from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from annotator.management.base import TagkinCommand
from annotator.models.paths import printable


class Command(TagkinCommand):
    help = "Save every library, or the one named, to one file. The site can keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("destination", metavar="DEST", help="a file, or a folder to put one in")
        parser.add_argument("--overwrite", action="store_true", help="replace an earlier backup")

    def handle(self, *args: Any, **options: Any) -> None:
        from annotator.management.waiting import status_line
        from annotator.services.backup import saving
        from annotator.services.editing import photos_phrase

        library = None if options["library"] is None else self.library(options)
        path = Path(options["destination"]).expanduser().absolute()
        if path.is_dir() or options["destination"].endswith("/"):
            path /= saving.new_name()
        with status_line() as show:
            saved = saving.back_up(path, library, options["overwrite"], lambda _, step: show(step))
        self.say(
            f"Saved {photos_phrase(saved.photos)} to {printable(str(path))}. "
            "Originals in your own folders are not in it."
        )
        if saved.missing:
            names = "\n".join(saved.missing)
            raise CommandError(f"It lacks these files, which are gone from storage:\n{names}")
