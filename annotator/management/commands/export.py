import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management import CommandError, CommandParser

from annotator.errors import Refused
from annotator.management.base import TagkinCommand
from annotator.models import Library

if TYPE_CHECKING:
    from annotator.services.export.delivery import Recipe
    from annotator.services.export.outcomes import Outcome

# The kinds of export that each option goes with.
OPTIONS = {
    "to": ("xmp", "copies"),
    "embed": ("xmp",),
    **dict.fromkeys(("zip", "long_edge", "no_location"), ("copies",)),
    **dict.fromkeys(("agency", "category"), ("copies", "csv")),
}


class Command(TagkinCommand):
    help = "Write the photos' details as JSON, CSV or XMP, or make copies for an agency."
    takes_query = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("query", nargs="*", metavar="QUERY", help="by default, every photo")
        form = parser.add_mutually_exclusive_group(required=True)
        form.add_argument("--json", action="store_true", help="one object a line")
        form.add_argument("--csv", action="store_true", help="for a spreadsheet, or an --agency")
        form.add_argument("--xmp", action="store_true", help="for Lightroom, digiKam and darktable")
        form.add_argument("--copies", action="store_true", help="JPEGs for an agency or a client")
        files = parser.add_argument_group("with --xmp or --copies")
        files.add_argument("--to", metavar="FOLDER", help="for --xmp, not beside the originals")
        files.add_argument("--predictions", action="store_true", help="suggested keywords too")
        xmp = parser.add_argument_group("with --xmp")
        xmp.add_argument("--embed", action="store_true", help="copies with the keywords inside")
        copies = parser.add_argument_group("with --copies")
        copies.add_argument("--zip", metavar="FILE", help="instead of --to; - is standard output")
        copies.add_argument("--long-edge", type=int, metavar="PIXELS", help="shrink to this")
        copies.add_argument("--no-location", action="store_true", help="no position or place")
        copies.add_argument("--agency", metavar="NAME", help="a CSV for adobe or shutterstock")
        copies.add_argument("--category", help="for every row of that CSV")

    def handle(self, *args: Any, **options: Any) -> None:
        from annotator.services.export import exporting

        for name, kinds in OPTIONS.items():
            if options[name] not in (None, False) and not any(options[kind] for kind in kinds):
                wanted = " or ".join(f"--{kind}" for kind in kinds)
                raise Refused(f"--{name.replace('_', '-')} goes with {wanted}.")
        if options["to"] == "":
            raise Refused("--to needs a folder.")
        library, query = self.library(options), " ".join(options["query"])
        if options["copies"] or options["agency"] or options["category"]:
            self._deliver(library, query, options)
        elif options["xmp"]:
            from annotator.management.waiting import status_line

            how = (options["to"] or "", options["embed"], options["predictions"])
            with status_line() as show:
                outcome = exporting.write_xmp(library, query, *how, lambda _, step: show(step))
            self._report(outcome)
        else:
            lines = exporting.json_lines if options["json"] else exporting.csv_lines
            sys.stdout.buffer.writelines(lines(exporting.matching(library, query)))

    def _deliver(self, library: Library, query: str, options: dict[str, Any]) -> None:
        from annotator.management.waiting import status_line
        from annotator.services.export import choosing, delivering
        from annotator.services.export.delivery import Delivery

        recipe, photo_ids = _recipe(options), choosing.for_copies(library, query)
        if options["copies"] and bool(options["to"]) == bool(options["zip"]):
            raise Refused("--copies needs either --to FOLDER or --zip FILE.")
        if options["to"]:
            with status_line() as show:
                outcome = delivering.write_folder(
                    library, photo_ids, options["to"], recipe, lambda _, step: show(step)
                )
            self._report(outcome)
            return
        delivery = Delivery(recipe)
        if options["csv"]:
            sys.stdout.buffer.write(delivering.csv_alone(library, photo_ids, delivery))
        elif options["zip"] == "-":
            sys.stdout.buffer.writelines(delivering.zipped(library, photo_ids, delivery))
        else:
            delivering.write_zip(library, photo_ids, delivery, Path(options["zip"]))
        self._say_all([*delivery.warnings, *delivery.failures])
        if failed := delivery.failures.count:
            raise CommandError(f"{len(photo_ids) - failed:,} written, {failed:,} failed.")

    def _report(self, outcome: "Outcome") -> None:
        self._say_all([*outcome.warnings, *outcome.problems])
        if outcome.problems:
            raise CommandError(str(outcome))
        self.say(str(outcome))

    def _say_all(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.say(line)


def _recipe(options: dict[str, Any]) -> "Recipe":
    from annotator.services.export.delivery import Recipe

    return Recipe(
        long_edge=options["long_edge"],
        location=not options["no_location"],
        predictions=options["predictions"],
        agency=options["agency"] or "",
        category=options["category"] or "",
    )
