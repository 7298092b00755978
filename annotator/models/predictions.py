import numpy as np
from django.db import models

from annotator.models.work import Claimable

SLOTS_PER_BLOCK = 4096
# `base` and `chosen` are the model's own answer; `confidence` is that after the keyword's lesson.
ENTRY = np.dtype([("slot", "<i4"), ("confidence", "<f4"), ("base", "<f4"), ("chosen", "?")])
LEAST_STORED = 0.02


class Prediction(models.Model):
    """What was predicted for one keyword over one block of slots, as arrays of ENTRY.

    In this shape both re-tagging a library and re-teaching a keyword write few rows.
    """

    library = models.ForeignKey("Library", models.CASCADE, related_name="+", db_index=False)
    keyword = models.ForeignKey("Keyword", models.CASCADE, related_name="+", db_index=False)
    block = models.IntegerField()
    version = models.ForeignKey("ModelVersion", models.SET_NULL, null=True, related_name="+")
    revision = models.BigIntegerField()
    shown = models.BinaryField()
    weaker = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["keyword", "block"], name="one_per_block")]
        indexes = [
            models.Index(fields=["library", "revision"]),
            models.Index(fields=["library", "block"]),
        ]


class Lesson(models.Model):
    """A keyword's correction from the statements that the active version has not learned."""

    keyword = models.OneToOneField("Keyword", models.CASCADE, related_name="lesson")
    answers = models.IntegerField()
    learnable = models.BooleanField()
    data = models.BinaryField()


class StaleBlock(Claimable):
    """A block of slots that waits to be re-tagged."""

    library = models.ForeignKey("Library", models.CASCADE, related_name="stale_blocks")
    block = models.IntegerField()
