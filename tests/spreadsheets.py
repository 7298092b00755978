"""Imports a table as the command does, and writes a library's own."""

from annotator.services.export import exporting
from annotator.services.imports import runs
from annotator.services.imports.report import Report
from tests.working import drain


def as_csv(library):
    library.refresh_from_db()
    return b"".join(exporting.csv_lines(exporting.matching(library)))


def import_table(library, path, moves=None, **answers):
    run = runs.start(runs.at_path(library, str(path), None, moves, answers), is_preview=False)
    drain(library)
    run.refresh_from_db()
    assert run.status == "done", run.job.message
    return Report.from_stored(run.report)
