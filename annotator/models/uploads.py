"""The names under which uploads arrived, and their sidecars."""

import zlib

from django.conf import settings
from django.db import models


class SentFile(models.Model):
    """A file or folder as one user's WebDAV clients see it.

    It owns no bytes: those are an upload's or a sidecar's with the same hash, while there is one.
    So neither deleting it nor deleting the photo changes the other.
    """

    library = models.ForeignKey("Library", models.CASCADE, related_name="+", db_index=False)
    # None after restoring one library, if the sender was not among its members.
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    # With a slash at each end, such as /DCIM/Camera/.
    folder = models.TextField()
    name = models.TextField()
    is_folder = models.BooleanField(default=False)
    size = models.BigIntegerField(default=0)
    modified = models.FloatField()
    sha256 = models.CharField(max_length=64, blank=True)
    # Its photo was emptied from the trash, and a sync must not bring it back.
    emptied = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["library", "user", "folder", "name"], name="sent_once")
        ]
        indexes = [models.Index(fields=["library", "sha256"])]

    @property
    def path(self) -> str:
        return self.folder + self.name


class Arrival(models.Model):
    """Where and when something was uploaded. Pictures and sidecars pair within one folder."""

    library = models.ForeignKey("Library", models.CASCADE, related_name="+", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    # On the sender's side. Only WebDAV's start with a slash.
    folder = models.TextField(blank=True)
    name = models.TextField()
    # The start of the name, which a picture has in common with its sidecars.
    prefix = models.TextField()
    arrived = models.FloatField()

    class Meta:
        abstract = True
        indexes = [models.Index(fields=["library", "prefix"])]


class UploadName(Arrival):
    """The same bytes are stored once, under however many names they arrive."""

    file = models.ForeignKey("File", models.CASCADE, related_name="upload_names")


class Sidecar(Arrival):
    """One version of an uploaded XMP or Takeout file. Of each name, the latest counts."""

    # None while it waits for its picture.
    picture = models.ForeignKey(UploadName, models.CASCADE, null=True, related_name="sidecars")
    compressed = models.BinaryField()
    sha256 = models.CharField(max_length=64)
    modified = models.FloatField()

    class Meta(Arrival.Meta):
        indexes = [*Arrival.Meta.indexes, models.Index(fields=["library", "sha256"])]

    @property
    def content(self) -> bytes:
        return zlib.decompress(self.compressed)
