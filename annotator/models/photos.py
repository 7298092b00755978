from datetime import datetime, timedelta

from django.db import models

from annotator.imaging import versions
from annotator.models.photo_fields import FREE_TEXT
from annotator.wording import tokens

EPOCH = datetime(1970, 1, 1)


def wall_clock_seconds(moment: datetime) -> int:
    return (moment - EPOCH) // timedelta(seconds=1)


def picture_version(fingerprint: str) -> str:
    """Goes in the address of a thumbnail or preview, which browsers then keep for good."""
    return f"{versions.THUMBNAIL_VERSION}-{fingerprint[:10]}"


class Photo(models.Model):
    class State(models.IntegerChoices):
        LIVE = 0
        TRASHED = 1
        # Emptied from the trash. The row stays, so that a rescan does not bring the photo back.
        REMOVED = 2

    library = models.ForeignKey("Library", models.CASCADE, related_name="photos", db_index=False)
    # 0, 1, 2... within the library: the photo's place in every array and index.
    slot = models.IntegerField()
    revision = models.BigIntegerField()
    state = models.SmallIntegerField(choices=State, default=State.LIVE)
    added = models.DateTimeField(auto_now_add=True)

    analysed = models.DateTimeField(null=True, blank=True)

    # Of the file that is shown: a RAW's JPEG, when there is one.
    name = models.TextField()
    fingerprint = models.CharField(max_length=64)
    perceptual_hash = models.BigIntegerField(default=0)
    colour = models.IntegerField(default=0x808080)
    width = models.IntegerField()
    height = models.IntegerField()
    damaged = models.BooleanField(default=False)
    offline = models.BooleanField(default=False)
    # Near-copies share the slot of the first of them.
    copy_group = models.IntegerField(null=True, blank=True)
    kept_apart = models.BooleanField(default=False)

    # The camera's wall clock in seconds from 1970, so that no time zone can shift it.
    taken_seconds = models.BigIntegerField()
    taken_is_guess = models.BooleanField(default=False)
    offset_minutes = models.SmallIntegerField(null=True, blank=True)
    latitude = models.FloatField(null=True, blank=True)
    longitude = models.FloatField(null=True, blank=True)
    place = models.TextField(blank=True)
    camera = models.TextField(blank=True)
    lens = models.TextField(blank=True)

    title = models.TextField(blank=True)
    caption = models.TextField(blank=True)
    label = models.TextField(blank=True)
    rating = models.SmallIntegerField(null=True, blank=True)
    favourite = models.BooleanField(default=False)
    # The fields that a person set here, or that were taken over from a duplicate.
    edited = models.JSONField(default=list, blank=True)
    searchable = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["library", "slot"], name="one_per_slot")]
        indexes = [
            models.Index(fields=["library", "revision"]),
            models.Index(
                fields=["library", "revision"],
                name="offline_photos",
                condition=models.Q(offline=True),
            ),
            models.Index(fields=["library", "fingerprint"]),
            models.Index(fields=["library", "analysed"]),
            models.Index(
                fields=["library", "copy_group"],
                name="photo_copies",
                condition=models.Q(copy_group__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def taken(self) -> datetime:
        return EPOCH + timedelta(seconds=self.taken_seconds)

    @property
    def offset(self) -> str | None:
        """Such as +05:30."""
        if self.offset_minutes is None:
            return None
        hours, minutes = divmod(abs(self.offset_minutes), 60)
        return f"{'-' if self.offset_minutes < 0 else '+'}{hours:02}:{minutes:02}"

    def searchable_text(self) -> str:
        return "|".join(tokens(text) for name in FREE_TEXT if (text := getattr(self, name)))
