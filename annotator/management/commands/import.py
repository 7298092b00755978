import os
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotator.errors import Refused
from annotator.management.base import TagkinCommand
from annotator.models import Library
from annotator.models.paths import printable
from annotator.tables import add_encoding_option

LARGE_IMPORT = 500


class Command(TagkinCommand):
    help = "Add files, folders and catalogues in place, and wait until all work on them is done."
    makes_library = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="*", metavar="PATH")
        parser.add_argument(
            "--keywords",
            metavar="TABLE",
            help="a CSV, TSV or Excel table with the photos' keywords, titles, dates and so on",
        )
        add_encoding_option(parser)
        parser.add_argument(
            "--map",
            action="append",
            default=[],
            metavar="OLD=NEW",
            help="where a folder that a catalogue or table names is now",
        )
        parser.add_argument(
            "--answer",
            action="append",
            default=[],
            metavar="NAME=VALUE",
            help="to a question about how a table is read",
        )
        parser.add_argument(
            "--preview",
            action="store_true",
            help="show what catalogues and tables would change, and change nothing",
        )
        parser.add_argument(
            "--quick",
            action="store_true",
            help="return once photos can be searched, and leave faces and text for later",
        )
        parser.add_argument(
            "--exclude",
            action="append",
            default=[],
            metavar="FOLDER",
            help="a name, path or pattern",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        from annotator.importers.readers import is_catalogue
        from annotator.management import catalogue_imports, waiting
        from annotator.queries.work.backlog import backlog_of
        from annotator.services.ingest import importing, sources
        from annotator.services.work import scheduling

        table = options["keywords"]
        if not (options["paths"] or table):
            raise Refused("Name a file, a folder or a catalogue, or give --keywords TABLE.")
        if table and not os.path.isfile(table):  # noqa: PTH113
            raise Refused(f"{printable(table)}: There is no such file.")
        importing.check(options["paths"])
        catalogues = [*filter(is_catalogue, map(os.path.abspath, options["paths"]))]
        paths = [path for path in options["paths"] if os.path.abspath(path) not in catalogues]  # noqa: PTH100
        wanted = catalogue_imports.Wanted([*catalogues, *filter(None, [table])], options)
        if options["preview"]:
            wanted.preview(self.say)
            return
        wanted.check(with_files=bool(paths))
        library = self.library(options)
        scheduling.catch_up(library)
        photos_before, last_job = library.slots_used, library.jobs.first()
        last_import = library.imports.first()

        with waiting.workers() as workers:
            with wanted.starting_after(library, workers) as holder, waiting.status_line() as show:
                problems = importing.add_paths(
                    library, paths, options["exclude"], lambda _, step: show(step), holder
                )
            queued = backlog_of(library).photos_left
            if queued >= LARGE_IMPORT:
                estimate = sources.estimate_for(library, queued)
                self.say(
                    f"{queued:,} files to import: about {waiting.duration(estimate.seconds)} "
                    f"and {estimate.disk_bytes / 1e6:,.0f} MB of disk."
                )
            waiting.wait_until_searchable(library, workers, options["quick"])

        for problem in problems:
            self.say(problem)
        ended = library.jobs.filter(id__gt=last_job.pk if last_job else 0).exclude(ended=None)
        for job in ended.order_by("id"):
            has_failed = job.state == job.State.FAILED and job.kind != job.Kind.IMPORT
            if job.kind == job.Kind.TRAIN or has_failed:
                self.say(f"{job.get_kind_display()}: {job.message}")
        wanted.report(library, last_import, self.say)
        self.report(library, paths, library.slots_used - photos_before)
        wanted.require_success()

    def report(self, library: Library, paths: list[str], added: int) -> None:
        from annotator.models import File
        from annotator.queries.work import pending
        from annotator.queries.work.backlog import encoder_notice, problem_files
        from annotator.services.editing import photos_phrase
        from annotator.services.ingest import takeout_report
        from annotator.services.ingest.walking import is_inside

        named = {os.path.join(Path(path).parent.resolve(), Path(path).name) for path in paths}  # noqa: PTH118
        folders = [os.path.realpath(path) for path in paths if Path(path).is_dir()]
        named |= _sidecars_of(library, named)
        counts = {File.State.FAILED: 0, File.State.SKIPPED: 0}
        for file in problem_files(library):
            if file.path in named or any(is_inside(file.path, folder) for folder in folders):
                counts[File.State(file.state)] += 1
                self.say(f"{file.get_state_display()}: {file}: {file.problem}")
        for line in takeout_report.lines(library, folders):
            self.say(line)
        for work in pending.failed(library):
            self.say(f"Not analysed: {work.photo}: {work.problem}")
        if notice := encoder_notice():
            self.say(notice)
        failed, skipped = counts.values()
        self.say(
            f"Added {photos_phrase(added)} to {library}; {failed:,} failed, {skipped:,} skipped."
        )


def _sidecars_of(library: Library, paths: set[str]) -> set[str]:
    folders = {str(Path(path).parent) for path in paths}
    files = library.files.filter(folder__path__in=folders).exclude(sidecars="")
    return {
        str(Path(file.path).with_name(name))
        for file in files.select_related("folder").defer("metadata")
        if file.path in paths
        for name in file.sidecars.split("/")
    }
