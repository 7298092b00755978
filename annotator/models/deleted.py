"""The little that outlasts a deletion."""

from django.db import models


class EmptiedPicture(models.Model):
    """The hashes by which a rescan knows a file whose photo was emptied from the trash."""

    library = models.ForeignKey("Library", models.CASCADE, related_name="+", db_index=False)
    sha256 = models.CharField(max_length=64)
    fingerprint = models.CharField(max_length=64)
    perceptual_hash = models.BigIntegerField()

    class Meta:
        indexes = [
            models.Index(fields=["library", "sha256"]),
            models.Index(fields=["library", "fingerprint"]),
        ]


class Leftover(models.Model):
    """A stored file that waits to be deleted. It is noted as its row goes, to survive a crash."""

    stored_as = models.TextField()
