from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from django.db import models

from annotator.imaging import versions
from annotator.metadata.moments import EPOCH, DatedBy, Moment, Precision, zone_text
from annotator.models.hash_parts import PARTS, hash_part
from annotator.models.photo_fields import FREE_TEXT, REJECTED
from annotator.wording import tokens

# The columns that the address of a thumbnail or preview is made from.
PICTURE_COLUMNS = ("library", "fingerprint", "turn")


def wall_clock_seconds(moment: datetime) -> int:
    return (moment - EPOCH) // timedelta(seconds=1)


def moment_of(values: Mapping[str, Any]) -> Moment:
    """Of a photo's fields, or of what a file says of them."""
    clock = EPOCH + timedelta(seconds=values["taken_seconds"])
    precision = Precision(values.get("taken_precision", Precision.TIME))
    return Moment(clock, values["offset_minutes"], precision, values.get("taken_millisecond", 0))


def date_values(moment: Moment, dated_by: DatedBy) -> dict[str, Any]:
    return {
        "taken_seconds": wall_clock_seconds(moment.clock),
        "taken_is_guess": dated_by.is_guess,
        "offset_minutes": None if dated_by.is_guess else moment.offset,
        "taken_millisecond": moment.millisecond,
        "taken_precision": moment.precision.value,
        "dated_by": dated_by.value,
    }


def picture_version(fingerprint: str, turn: int) -> str:
    """Goes in the address of a thumbnail or preview, which browsers then keep for good."""
    return f"{versions.THUMBNAIL_VERSION}-{fingerprint[:10]}-{turn}"


class Photo(models.Model):
    class State(models.IntegerChoices):
        LIVE = 0
        TRASHED = 1
        # Emptied from the trash. The row stays, so that a rescan does not bring the photo back.
        REMOVED = 2

    class Kind(models.TextChoices):
        PHOTO = "photo"
        VIDEO = "video"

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
    # On top of the file's own, as an EXIF orientation. The width and height are after it.
    turn = models.SmallIntegerField(default=1, db_default=1)
    hidden = models.BooleanField(default=False, db_default=False)
    kind = models.CharField(max_length=10, choices=Kind, default="photo", db_default="photo")
    # A video's length in seconds.
    duration = models.FloatField(null=True, blank=True)
    # A Live Photo or motion photo: a still that also plays.
    has_motion = models.BooleanField(default=False, db_default=False)
    damaged = models.BooleanField(default=False)
    offline = models.BooleanField(default=False)
    # Near-copies share the slot of the first of them. Negative from when the picture changes
    # until it has been compared again.
    copy_group = models.IntegerField(null=True, blank=True)
    kept_apart = models.BooleanField(default=False)

    # The camera's wall clock in seconds from 1970, so that no time zone can shift it.
    taken_seconds = models.BigIntegerField()
    taken_is_guess = models.BooleanField(default=False)
    offset_minutes = models.SmallIntegerField(null=True, blank=True)
    taken_millisecond = models.SmallIntegerField(default=0, db_default=0)
    # A `Precision` and a `DatedBy`.
    taken_precision = models.SmallIntegerField(default=0, db_default=0)
    dated_by = models.CharField(max_length=10, blank=True, default="", db_default="")
    latitude = models.FloatField(null=True, blank=True)
    longitude = models.FloatField(null=True, blank=True)
    place = models.TextField(blank=True)
    camera = models.TextField(blank=True)
    lens = models.TextField(blank=True)
    # The f-number, seconds, the ISO speed and millimetres.
    aperture = models.FloatField(null=True, blank=True)
    shutter = models.FloatField(null=True, blank=True)
    iso = models.IntegerField(null=True, blank=True)
    focal_length = models.FloatField(null=True, blank=True)

    title = models.TextField(blank=True)
    caption = models.TextField(blank=True)
    label = models.TextField(blank=True)
    rating = models.SmallIntegerField(null=True, blank=True)
    favourite = models.BooleanField(default=False)
    # Chosen in culling. A reject is the rating -1, and no photo is both.
    picked = models.BooleanField(default=False, db_default=False)
    creator = models.TextField(blank=True, default="", db_default="")
    copyright = models.TextField(blank=True, default="", db_default="")
    # The owner's own reference, such as a shelf mark.
    identifier = models.TextField(blank=True, default="", db_default="")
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
            *(models.Index(hash_part(part), name=f"hash_part_{part}") for part in range(PARTS)),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_video(self) -> bool:
        return self.kind == self.Kind.VIDEO

    @property
    def taken(self) -> datetime:
        return EPOCH + timedelta(seconds=self.taken_seconds)

    @property
    def offset(self) -> str | None:
        """Such as +05:30."""
        return None if self.offset_minutes is None else zone_text(self.offset_minutes)

    @property
    def moment(self) -> Moment:
        return moment_of(vars(self))

    @property
    def precision(self) -> str | None:
        return None if self.taken_is_guess else self.moment.precision.name.lower()

    @property
    def is_placed_by_person(self) -> bool:
        return "latitude" in self.edited and "longitude" not in self.edited

    def with_pick_settled(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """New values, and what else must change so that it is not both picked and rejected."""
        if values.get("rating") == REJECTED and values.get("picked", self.picked):
            return {**values, "picked": False}
        if values.get("picked") and values.get("rating", self.rating) == REJECTED:
            return {**values, "rating": 0}
        return dict(values)

    def searchable_text(self) -> str:
        """The words of the file's name, each text's after "|", and the identifier's after "#"."""
        texts = (getattr(self, name) for name in FREE_TEXT if name != "identifier")
        words = "|".join(tokens(text) for text in texts if text)
        return f"{words}#{tokens(self.identifier)}" if self.identifier else words
