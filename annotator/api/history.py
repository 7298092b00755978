"""Who changed what."""

from typing import Any

from rest_framework import serializers as s

from annotator.api.operations import Call, operation
from annotator.api.shapes import Change, Paging, page_of, paged
from annotator.models import Role
from annotator.queries import history


class PastChange(Change):
    user = s.CharField(allow_null=True, help_text="Null once the account is deleted.")
    created = s.DateTimeField()
    undoable = s.BooleanField(help_text="By you. A very large change is checked only by `undo`.")
    obstacle = s.CharField(allow_null=True, help_text="Why nobody can undo it.")
    sample = s.ListField(child=s.IntegerField(), help_text="The ids of a few of its photos.")


@operation(Role.EDITOR, Paging, page_of(PastChange))
def list_changes(call: Call) -> Any:
    """List everyone's latest changes, newest first."""
    page = paged(call, history.changes_of(call.library), newest_first=True)
    results = [
        {
            **vars(entry.change),
            "user": entry.change.user and entry.change.user.username,
            "undoable": entry.undoable,
            "obstacle": entry.obstacle or None,
            "sample": [photo.pk for photo in entry.photos],
        }
        for entry in history.entries(call.library, call.user, page["results"])
    ]
    return {**page, "results": results}
