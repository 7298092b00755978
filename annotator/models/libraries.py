import uuid
from typing import ClassVar

from django.db import models


class LibraryManager(models.Manager["Library"]):
    def get_queryset(self) -> models.QuerySet["Library"]:
        return super().get_queryset().filter(deleted=False)


class Library(models.Model):
    """Owns photos, keywords and models. Nothing crosses libraries."""

    name = models.CharField(max_length=100, unique=True)
    created = models.DateTimeField(auto_now_add=True)
    # Keys what processes keep in memory. A restored library gets a new one.
    incarnation = models.UUIDField(default=uuid.uuid4, editable=False)

    # Every write takes the next revision under this row's lock and stamps it on what it changes.
    # Revisions therefore commit in order, which ids do not, and readers can follow them.
    revision = models.BigIntegerField(default=0)
    keywords_revision = models.BigIntegerField(default=0)
    slots_used = models.IntegerField(default=0)

    # Only keywords on its list can be typed.
    held_to_list = models.BooleanField(default=False)
    use_starter_words = models.BooleanField(default=True)
    # How the starter words were scored and assigned when it was last tagged; empty before that.
    starter_signature = models.CharField(max_length=20, default="", editable=False)
    method = models.CharField(max_length=40, default="combined")
    options = models.JSONField(default=dict, blank=True)
    active_version = models.ForeignKey(
        "ModelVersion", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    # Statements made or changed since the last training began, and when a person last made one.
    unlearned = models.IntegerField(default=0)
    last_tagged = models.DateTimeField(null=True, blank=True)
    paused = models.BooleanField(default=False)
    # How many slots the search for duplicates has covered.
    slots_compared = models.IntegerField(default=0)
    # The READER_VERSION that last looked at the files which could not be read.
    reader_version = models.SmallIntegerField(default=1)
    # Nothing sees a deleted library while a job erases its rows.
    deleted = models.BooleanField(default=False)

    # Not stored. On the object that a viewer has opened, hidden photos do not exist.
    shows_hidden = True

    objects: ClassVar[LibraryManager] = LibraryManager()

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "libraries"

    def __str__(self) -> str:
        return self.name
