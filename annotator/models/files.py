import os

from django.db import models

from annotator.bundles import bundle_of, is_photos_library
from annotator.imaging.formats import VIDEO_TYPES
from annotator.metadata.shot_names import asset_in
from annotator.models.paths import PathField, printable
from annotator.models.work import Claimable, Priority
from annotator.storage import address

# A whole path can be too long for PostgreSQL's indexes. The numbers are written out, as SQLite
# uses an index on an expression only for a query without parameters in it.
INDEXED_PATH_BYTES = 1000
PATH_START = models.Func(
    "path", template=f"SUBSTR(%(expressions)s, 1, {INDEXED_PATH_BYTES})", output_field=PathField()
)


class Source(models.Model):
    """A folder on the server that is kept in sync, with all below it."""

    library = models.ForeignKey("Library", models.CASCADE, related_name="sources")
    path = PathField()
    # Names or patterns of subfolders to leave out, relative to the path.
    excludes = models.JSONField(default=list, blank=True)
    online = models.BooleanField(default=True)
    next_scan = models.DateTimeField(null=True, blank=True)
    last_scan = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return printable(self.path)


class Folder(models.Model):
    """One directory that holds files of the library."""

    # In place of a signature, so that the next scan compares its files. An empty folder has "".
    UNSETTLED = "unsettled"

    library = models.ForeignKey("Library", models.CASCADE, related_name="folders")
    path = PathField()
    # A hash of its files' names, sizes and times. While it holds, a rescan skips the folder.
    signature = models.CharField(max_length=32, blank=True)
    # In a Google Takeout, what it has in common with its other parts; see takeout_folders.key_of.
    takeout = models.TextField(blank=True, default="", db_default="")

    class Meta:
        indexes = [
            models.Index(fields=["library", "takeout"], name="takeout_parts"),
            models.Index(PATH_START, "library", name="folder_paths"),
        ]

    def __str__(self) -> str:
        return printable(self.path)


class File(Claimable):
    """An original: in one of the user's folders, or uploaded to storage."""

    class State(models.IntegerChoices):
        READY = 0
        PENDING = 1
        FAILED = 2
        SKIPPED = 3

    library = models.ForeignKey("Library", models.CASCADE, related_name="files", db_index=False)
    photo = models.ForeignKey("Photo", models.CASCADE, null=True, related_name="files")
    folder = models.ForeignKey(Folder, models.CASCADE, null=True, related_name="files")
    name = PathField()
    # What it was called before a program such as Apple Photos stored it under another name.
    original_name = models.TextField(blank=True, default="", db_default="")
    # An upload's name in storage.
    stored_as = models.TextField(blank=True)
    # The names of its sidecars, weakest first, joined by "/".
    sidecars = PathField(default="", blank=True)
    # Its JSON in other parts of a Takeout: a hash of their sizes and times, and then their paths
    # from its folder, joined by NUL.
    distant_sidecars = PathField(null=True, blank=True)  # type: ignore[misc]
    # A hash of the size and time of the file and its sidecars.
    signature = models.CharField(max_length=32, blank=True)
    # This and `size` are as it was last read.
    modified = models.FloatField(default=0)
    missing = models.BooleanField(default=False)

    state = models.SmallIntegerField(choices=State, default=State.PENDING)
    priority = models.SmallIntegerField(choices=Priority, default=Priority.REST)
    problem = models.TextField(blank=True)
    # Keywords typed with the upload or listed in a table, until there is a photo to put them on.
    waiting_keywords = models.JSONField(default=list, blank=True)

    size = models.BigIntegerField(default=0)
    sha256 = models.CharField(max_length=64, blank=True)
    fingerprint = models.CharField(max_length=64, blank=True)
    format = models.CharField(max_length=20, blank=True)
    is_raw = models.BooleanField(default=False)
    # A hash of the name without its extension, by which a RAW finds its JPEG.
    stem = models.CharField(max_length=32, blank=True)
    # Shared by the still and the video of a Live Photo.
    live_id = models.CharField(max_length=64, blank=True, default="", db_default="")
    # What it and its sidecars said when last read, as ingest/recording.py describes.
    metadata = models.JSONField(default=dict, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["library", "sha256"]),
            models.Index(fields=["library", "fingerprint"]),
            models.Index(fields=["library", "stem"]),
            models.Index(fields=["library", "live_id"], name="live_photos"),
            models.Index(fields=["folder", "name"], name="file_names"),
            models.Index(
                fields=["library", "state", "priority", "id"],
                name="file_queue",
                condition=models.Q(state__gt=0),
            ),
        ]

    def __str__(self) -> str:
        return printable(self.path if self.folder else self.name)

    @property
    def shown_name(self) -> str:
        return self.original_name or printable(self.name)

    @property
    def asset(self) -> str:
        """The id that an Apple Photos library gave it and the other files of its photo, if any."""
        asset = asset_in(self.name)
        return asset if asset and self.folder and is_photos_library(bundle_of(self.path)) else ""

    @property
    def has_sidecars(self) -> bool:
        return bool(self.sidecars or self.distant_sidecars)

    @property
    def path(self) -> str:
        """Where it is: an absolute path, or an s3:// address for an upload in a bucket."""
        if self.folder is None:
            return address(self.stored_as)
        return os.path.join(self.folder.path, self.name)  # noqa: PTH118

    def is_as_read(self) -> bool:
        """False from when its name may hold another picture until that has been read."""
        if self.folder is None:
            return True
        try:
            status = os.stat(self.path)  # noqa: PTH116
        except OSError:
            return False
        is_unchanged = (status.st_size, status.st_mtime_ns / 1e9) == (self.size, self.modified)
        return is_unchanged and self.state != self.State.FAILED and not self.missing

    @property
    def is_video(self) -> bool:
        return self.format in VIDEO_TYPES

    @property
    def preference(self) -> tuple[bool, bool, bool, int]:
        """Sorts first the file to show: a JPEG before its RAW, and a still before its video."""
        return (self.is_video, self.is_raw, self.missing, self.pk)
