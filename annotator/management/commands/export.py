import sys
from typing import Any

from django.core.management import CommandError, CommandParser

from annotator.errors import Refused
from annotator.management.base import TagkinCommand


class Command(TagkinCommand):
    help = "Write the photos' keywords and details as JSON, CSV or XMP sidecars."
    takes_query = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("query", nargs="*", metavar="QUERY", help="by default, every photo")
        form = parser.add_mutually_exclusive_group(required=True)
        form.add_argument("--json", action="store_true", help="one object a line")
        form.add_argument("--csv", action="store_true", help="for a spreadsheet")
        form.add_argument("--xmp", action="store_true", help="for Lightroom, digiKam and darktable")
        xmp = parser.add_argument_group("with --xmp")
        xmp.add_argument("--to", metavar="FOLDER", help="instead of beside the originals")
        xmp.add_argument("--embed", action="store_true", help="copies with the keywords inside")
        xmp.add_argument("--predictions", action="store_true", help="suggested keywords too")

    def handle(self, *args: Any, **options: Any) -> None:
        from annotator.services.export import exporting

        library, query = self.library(options), " ".join(options["query"])
        if not options["xmp"]:
            if options["to"] is not None or options["embed"]:
                raise Refused("--to and --embed go with --xmp. JSON and CSV go to standard output.")
            lines = exporting.json_lines if options["json"] else exporting.csv_lines
            sys.stdout.buffer.writelines(lines(exporting.matching(library, query)))
            return
        if options["to"] == "":
            raise Refused("--to needs a folder.")

        from annotator.management.waiting import status_line

        with status_line() as show:
            outcome = exporting.write_xmp(
                library,
                query,
                options["to"] or "",
                options["embed"],
                options["predictions"],
                lambda _, step: show(step),
            )
        for problem in outcome.problems:
            self.say(problem)
        if outcome.problems:
            raise CommandError(str(outcome))
        self.say(str(outcome))
