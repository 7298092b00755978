"""Folders on the server that a library keeps in sync."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from annotator import models
from annotator.api.jobs import Job
from annotator.api.operations import Account, Call, Shape, operation
from annotator.api.shapes import Change, Paging, page_of, paged, path_field
from annotator.services.ingest import exclusions, scan_requests, sources
from annotator.services.ingest.excluded_photos import left_out
from annotator.services.photos import trash


class Excludes(Shape):
    excludes = s.ListField(
        child=s.CharField(max_length=exclusions.MAX_LENGTH),
        max_length=exclusions.MAX_PATTERNS,
        default=list,
        help_text="Names, paths or patterns of subfolders to leave out.",
    )


class NewSource(Excludes):
    path = path_field()


class Source(NewSource):
    id = s.IntegerField()
    online = s.BooleanField()
    last_scan = s.DateTimeField(allow_null=True)


class ChangedSource(Source):
    notice = s.SerializerMethodField(help_text="Names the exclusions that match no subfolder.")
    left_out = s.SerializerMethodField(help_text="Photos of excluded folders that are still shown.")

    def get_notice(self, source: models.Source) -> str:
        return exclusions.idle_notice(source.excludes, source.path)

    def get_left_out(self, source: models.Source) -> int:
        return len(left_out(source))


class Estimate(Shape):
    pictures = s.IntegerField()
    other_files = s.IntegerField()
    seconds = s.FloatField()
    disk_bytes = s.IntegerField()
    complete = s.BooleanField(help_text="If false, the figures are lower bounds.")


@operation(Account.SERVER_ADMINISTRATOR, Paging, page_of(Source))
def list_sources(call: Call) -> Any:
    """List the server folders."""
    return paged(call, call.library.sources.all())


@operation(Account.SERVER_ADMINISTRATOR, NewSource, ChangedSource, 201)
def add_source(call: Call) -> Any:
    """Add a server folder, and start to import it in place."""
    source = sources.add(call.library, **call.given)
    scan_requests.request(source)
    return source


@operation(Account.SERVER_ADMINISTRATOR, NewSource, Estimate)
def estimate_source(call: Call) -> Any:
    """What importing a folder would take."""
    return sources.estimate(call.library, **call.given)


@operation(Account.SERVER_ADMINISTRATOR, Excludes, ChangedSource)
def set_excludes(call: Call, source_id: int) -> Any:
    """Set what a server folder leaves out."""
    source = get_object_or_404(call.library.sources, pk=source_id)
    sources.set_excludes(source, call.given["excludes"])
    return source


@operation(Account.SERVER_ADMINISTRATOR, gives=Change)
def trash_left_out(call: Call, source_id: int) -> Any:
    """Move the photos of a server folder's excluded subfolders to the trash."""
    source = get_object_or_404(call.library.sources, pk=source_id)
    return trash.discard(call.library, call.user, left_out(source))


@operation(Account.SERVER_ADMINISTRATOR, gives=Job, status=202)
def scan_source(call: Call, source_id: int) -> Any:
    """Look for changes now."""
    return scan_requests.request(get_object_or_404(call.library.sources, pk=source_id))


@operation(Account.SERVER_ADMINISTRATOR)
def remove_source(call: Call, source_id: int) -> None:
    """Stop syncing a server folder. Its photos stay."""
    sources.remove(get_object_or_404(call.library.sources, pk=source_id))
