"""Uploads that could not be read."""

from django.shortcuts import get_object_or_404

from annotator.api.operations import Call, operation
from annotator.errors import Refused
from annotator.models import Role
from annotator.services.photos import failed_uploads


@operation(Role.EDITOR)
def dismiss_upload(call: Call, file_id: int) -> None:
    """Delete an upload that failed or was skipped."""
    file = get_object_or_404(call.library.files, pk=file_id)
    if not failed_uploads.dismiss(call.library, [file.pk]):
        raise Refused("Only an upload that could not be read can be dismissed.")
