from typing import ClassVar

from django.db import models


class Features(models.Model):
    """One kind of a photo's features, as the bytes of the array that `vision.kinds` describes."""

    library = models.ForeignKey("Library", models.CASCADE, related_name="+", db_index=False)
    photo = models.ForeignKey("Photo", models.CASCADE, related_name="features", db_index=False)
    # The photo's, repeated so that indexes and retraining read this table alone.
    slot = models.IntegerField()
    kind = models.CharField(max_length=30)
    version = models.SmallIntegerField()
    revision = models.BigIntegerField()
    data = models.BinaryField()

    class Meta:
        verbose_name_plural = "features"
        constraints = [
            models.UniqueConstraint(fields=["library", "kind", "slot"], name="one_of_a_kind")
        ]
        indexes = [
            models.Index(fields=["library", "kind", "revision"]),
            models.Index(fields=["photo"]),
        ]


class BlobsManager(models.Manager["Blobs"]):
    def get_queryset(self) -> models.QuerySet["Blobs"]:
        return super().get_queryset().filter(kind__endswith="blobs")


class Blobs(Features):
    """The features that describe a photo's ten largest regions, a row of the array each."""

    objects: ClassVar[BlobsManager] = BlobsManager()

    class Meta:
        proxy = True
        verbose_name_plural = "blobs"


class IndexSnapshot(models.Model):
    """A stored index of one kind of features, as they were at a revision."""

    library = models.ForeignKey("Library", models.CASCADE, related_name="snapshots")
    kind = models.CharField(max_length=30)
    version = models.SmallIntegerField()
    revision = models.BigIntegerField()
    size = models.IntegerField()
    stored_as = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["library", "kind"], name="one_snapshot")]
