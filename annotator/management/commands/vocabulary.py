import sys
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotator.errors import Refused
from annotator.management.base import TagkinCommand


class Command(TagkinCommand):
    help = "Import or export a keyword list in Lightroom's format, or hold the library to it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("action", choices=("import", "export", "hold", "release"))
        parser.add_argument("file", nargs="?", metavar="FILE", help="the list to import")
        parser.add_argument("--preview", action="store_true", help="report, and change nothing")
        parser.add_argument(
            "--encoding", metavar="NAME", help="of a list that is not UTF-8 or UTF-16"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        from annotator.queries.keywords import listed
        from annotator.services.keywords import held_list

        action = options["action"]
        if action == "import":
            self._import(options)
        elif options["file"] or options["preview"] or options["encoding"]:
            raise Refused("A file and its options go with import. An export is printed.")
        elif action == "export":
            sys.stdout.buffer.write(listed.as_text(self.library(options)).encode())
        else:
            held_list.hold(self.library(options), action == "hold")
            self.say(
                f"{'Only listed keywords' if action == 'hold' else 'Any keyword'} can be typed."
            )

    def _import(self, options: dict[str, Any]) -> None:
        from annotator.services.keywords import keyword_lists

        if not options["file"]:
            raise Refused("Name the file to import.")
        path = Path(options["file"])
        entries = keyword_lists.read(path, path.name, options["encoding"])
        self.makes_library = not options["preview"]
        library = self.library(options)
        if options["preview"]:
            plan = keyword_lists.preview(library, entries)
        else:
            plan, _ = keyword_lists.apply(library, None, entries)
        for name, reason in plan.left_out:
            self.say(f"Left out {name}: {reason}.")
        self.say(f"{plan}." + (" Nothing was changed." if options["preview"] else ""))
