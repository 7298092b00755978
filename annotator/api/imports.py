"""Catalogues of other programs, and spreadsheets: previewed first, then applied."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from annotator import models
from annotator.api.operations import Account, Call, Shape, operation
from annotator.api.shapes import Paging, page_of, paged, path_field
from annotator.models import Role
from annotator.services.imports import runs

MOVES = "Where folders are now, by where they were."
STATUSES = ["previewing", "previewed", "importing", "done", "failed", "cancelled"]


class ImportChoices(Shape):
    moves = s.DictField(child=path_field(), default=dict, help_text=MOVES)
    answers = s.DictField(
        child=s.CharField(max_length=200, allow_blank=True),
        default=dict,
        help_text="To the report's questions, by their names.",
    )


class NewImport(ImportChoices):
    path = path_field()


class ImportUpload(Shape):
    file = s.FileField()


class Import(ImportChoices):
    id = s.IntegerField()
    name = s.CharField()
    created = s.DateTimeField()
    status = s.ChoiceField(STATUSES)
    message = s.CharField(
        source="job.message", default="", help_text="The step, outcome or cause of failure."
    )
    report = s.DictField(help_text="Empty until there is one.")


def _import(call: Call, import_id: int) -> models.Import:
    return get_object_or_404(runs.imports_of(call.library, call.user), pk=import_id)


@operation(Role.EDITOR, Paging, page_of(Import))
def list_imports(call: Call) -> Any:
    """List the imports, newest first. Only a server administrator sees other people's."""
    return paged(call, runs.imports_of(call.library, call.user), newest_first=True)


@operation(Account.SERVER_ADMINISTRATOR, NewImport, Import, 202)
def preview_import(call: Call) -> Any:
    """Preview a catalogue or spreadsheet that is on the server."""
    return runs.start(runs.at_path(call.library, user=call.user, **call.given), is_preview=True)


@operation(Role.EDITOR, ImportUpload, Import, 202)
def upload_import(call: Call) -> Any:
    """Upload a spreadsheet or catalogue, and preview it.

    A catalogue names folders on the server, so it needs a server administrator.
    """
    return runs.upload(call.library, call.user, call.given["file"])


@operation(Role.EDITOR, gives=Import)
def get_import(call: Call, import_id: int) -> Any:
    """An import, with its preview or report."""
    return _import(call, import_id)


@operation(Role.EDITOR, ImportChoices, Import, 202)
def revise_import(call: Call, import_id: int) -> Any:
    """Preview an import again, with these choices in place of the earlier ones."""
    return runs.revise(_import(call, import_id), **call.given)


@operation(Role.EDITOR, gives=Import, status=202)
def apply_import(call: Call, import_id: int) -> Any:
    """Apply what was previewed."""
    return runs.confirm(_import(call, import_id))


@operation(Role.EDITOR)
def discard_import(call: Call, import_id: int) -> None:
    """Stop an import and forget its report. What has been applied stays."""
    runs.discard(_import(call, import_id))
