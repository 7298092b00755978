"""The catalogues and tables that `tagkin import` was given."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any

from django.db import transaction

from annotator.errors import Refused
from annotator.importers.folders import parse_move
from annotator.management import import_reports, waiting
from annotator.management.supervising import Supervisor
from annotator.models import Import, Job, Library, Worker
from annotator.progress import no_progress
from annotator.services.accounts import libraries
from annotator.services.imports import passes, runs
from annotator.services.imports.report import Report
from annotator.services.ingest import hidden_files

GENERAL_QUESTIONS = ("order", "dotted-order", "century", "separator:", "files", "sheet")
Say = Callable[[str], None]


class Wanted:
    def __init__(self, paths: list[str], options: Mapping[str, Any]) -> None:
        self.paths, self.library_name = paths, options["library"]
        self.moves = dict(map(parse_move, options["map"]))
        self.answers = {"encoding": options["encoding"]} if options["encoding"] else {}
        for answer in options["answer"]:
            name, sign, value = answer.rpartition("=")
            if not sign:
                raise Refused(f'--answer takes NAME=VALUE, not "{answer}".')
            self.answers[name] = value
        if not paths and (self.moves or options["preview"]):
            raise Refused("--map and --preview are for catalogues and tables, and none was named.")
        self.started: list[Import] = []
        self._holds_files = False

    def _runs(self, library: Library) -> list[Import]:
        return [runs.at_path(library, path, None, self.moves, self.answers) for path in self.paths]

    def check(self, with_files: bool) -> None:
        """Refuse a file that cannot be read, or raises a question, before anything is added."""
        for run in self._runs(Library()):
            # A catalogue asks nothing, and what it hides matters here only to other files.
            if not with_files and passes.opens_as_catalogue(run):
                continue
            report = Report.of(contents := passes.read(run))
            self._holds_files |= with_files and any(entry.is_hidden for entry in contents.entries)
            if questions := report.open_questions:
                asked = (line for one in questions for line in import_reports.question_lines(one))
                raise Refused("\n".join([f"{run.name} can be read in several ways.", *asked]))
            names = ["encoding", *(question["name"] for question in report.questions)]
            if report.is_edit and (odd := [it for it in self.answers if _is_stray(it, names)]):
                raise Refused(f'{run.name} has no "{odd[0]}". --preview lists its columns.')

    def preview(self, say: Say) -> None:
        with self._library_as_it_is() as library:
            for run in self._runs(library):
                for line in import_reports.lines(run.name, passes.preview(run, no_progress), True):
                    say(line)
        say("This was a preview. Nothing has been changed.")

    @contextmanager
    def _library_as_it_is(self) -> Iterator[Library]:
        try:
            library = libraries.by_name(self.library_name, make=False)
        except Refused:
            library = None
        if library:
            yield library
            return
        with transaction.atomic():
            yield libraries.by_name(self.library_name, make=True)
            transaction.set_rollback(True)

    @contextmanager
    def starting_after(self, library: Library, workers: Supervisor) -> Iterator[Worker | None]:
        """Starts the imports once the block has added its files.

        If they hide any photo, it gives a holder for those files, which keeps workers from them
        until it is known which are meant.
        """
        with hidden_files.holding_back(library) if self._holds_files else nullcontext() as holder:
            yield holder
            self.started = [runs.start(run, is_preview=False) for run in self._runs(library)]
            if holder:
                ours = library.imports.filter(pk__in=[run.pk for run in self.started])
                unreported = ours.filter(report={}, job__state=Job.State.OPEN)
                waiting.wait(library, workers, lambda _: not unreported.exists())

    def report(self, library: Library, after: Import | None, say: Say) -> None:
        """Also on those that a scan has started, such as of a Photos library in a folder."""
        later = library.imports.filter(id__gt=after.pk if after else 0, is_preview=False)
        for run in later.filter(job__state=Job.State.DONE).order_by("id"):
            for line in import_reports.lines(run.name, Report.from_stored(run.report), False):
                say(line)
        for run in later.filter(job__state=Job.State.FAILED).select_related("job"):
            say(f"Not imported: {run.job and run.job.message}")

    def require_success(self) -> None:
        done = Import.objects.filter(job__state=Job.State.DONE)
        if unfinished := [run.name for run in self.started if not done.filter(pk=run.pk).exists()]:
            raise Refused(f"The import of {', '.join(unfinished)} did not finish. Run it again.")


def _is_stray(name: str, asked: list[str]) -> bool:
    """A script may answer a question that this table does not raise, but not mistype a name."""
    return name not in asked and not name.startswith(GENERAL_QUESTIONS)
