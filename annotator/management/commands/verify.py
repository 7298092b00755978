from typing import Any

from django.core.management import CommandError, CommandParser

from annotator.management import waiting
from annotator.management.base import TagkinCommand
from annotator.models import Library
from annotator.services.backup import verifying


class Command(TagkinCommand):
    help = "Check the originals and all that is derived from them, in every library or one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--rebuild", action="store_true", help="make again what is derived")
        parser.add_argument("--quick", action="store_true", help="compare sizes, not contents")

    def handle(self, *args: Any, **options: Any) -> None:
        named = options["library"] is not None
        faults = list(verifying.database_faults())
        for fault in faults:
            self.stdout.write(fault.message)
        for library in [self.library(options)] if named else Library.objects.all():
            try:
                found = self.examine(library, options["quick"], options["rebuild"])
            except OSError as error:
                raise CommandError(f"Storage cannot be checked: {error}") from error
            for fault in found:
                self.stdout.write(f"{library}: {fault.message}")
            faults += found
        if faults:
            derived = not options["rebuild"] and sum(bool(fault.rebuild) for fault in faults)
            advice = f" --rebuild can mend {derived:,} of them." if derived else ""
            raise CommandError(f"Faults found: {len(faults):,}.{advice}")
        self.say("Nothing is missing or inconsistent.")

    def examine(self, library: Library, quick: bool, rebuild: bool) -> list[verifying.Fault]:
        with waiting.status_line() as show:

            def progress(done: float, step: str) -> None:
                show(f"{library}: {step}")

            originals = list(verifying.original_faults(library, quick, progress))
            derived = list(verifying.derived_faults(library, quick, progress))
        if rebuild and derived:
            for fault in derived:
                self.say(f"Rebuilding: {fault.message}")
                assert fault.rebuild is not None
                fault.rebuild()
            with waiting.workers() as workers:
                waiting.wait_until_searchable(library, workers)
            derived = list(verifying.derived_faults(library, quick, lambda *_: None))
        return originals + derived
