"""Faces, and the keywords that are people."""

from django.db import models

from annotator.imaging.rectangles import Box
from annotator.models.work import Claimable

# The fields that a person's changes set, and that undo puts back. Grouping may move the last.
SAID = ("person", "from_file", "not_people", "ignored", "placed", "drawn", "group")


class Face(models.Model):
    """A rectangle in a photo. What people said of it is kept apart from what was computed."""

    library = models.ForeignKey("Library", models.CASCADE, related_name="faces", db_index=False)
    photo = models.ForeignKey("Photo", models.CASCADE, related_name="faces")
    # The photo's, repeated so that grouping reads this table alone.
    slot = models.IntegerField()
    revision = models.BigIntegerField()
    # From 0 to 1, as the photo is displayed.
    left = models.FloatField()
    top = models.FloatField()
    right = models.FloatField()
    bottom = models.FloatField()
    # In a video, the second at which it was seen.
    moment = models.FloatField(null=True, blank=True)

    # Who someone said it is. That holds only while the photo has the keyword, so removing,
    # merging or deleting a keyword needs no change here.
    person = models.ForeignKey("Keyword", models.SET_NULL, null=True, blank=True, related_name="+")
    # Whether the name is the file's, which the file may change again.
    from_file = models.BooleanField(default=False)
    # The ids of keywords that someone said it is not.
    not_people = models.JSONField(default=list, blank=True)
    ignored = models.BooleanField(default=False)
    # Whether someone put it in its group.
    placed = models.BooleanField(default=False)
    drawn = models.BooleanField(default=False)

    # A unit vector of float16; null until the photo has been looked at.
    embedding = models.BinaryField(null=True)
    clear = models.BooleanField(default=False)
    group = models.IntegerField(null=True, blank=True)
    suggested = models.ForeignKey(
        "Keyword", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    confidence = models.FloatField(default=0)

    class Meta:
        indexes = [models.Index(fields=["library", name]) for name in ("revision", "group")]

    @property
    def box(self) -> Box:
        return self.left, self.top, self.right, self.bottom

    @box.setter
    def box(self, box: Box) -> None:
        self.left, self.top, self.right, self.bottom = box

    @property
    def is_spoken_of(self) -> bool:
        """Whether anything here came from a person, and so must outlive the detection."""
        return bool(self.person_id or self.not_people or self.ignored or self.placed or self.drawn)


class Person(models.Model):
    """A keyword with named faces. Their suggestions take the place of the tagger's."""

    library = models.ForeignKey("Library", models.CASCADE, related_name="people", db_index=False)
    keyword = models.OneToOneField("Keyword", models.CASCADE, related_name="person")
    revision = models.BigIntegerField()
    # Of all that was said of them when the suggestions were made. It is empty once the keyword
    # has no named face any more, and the row stays so that readers see that.
    digest = models.CharField(max_length=32, blank=True)
    # An array of ENTRY, in order of slot.
    entries = models.BinaryField()

    class Meta:
        verbose_name_plural = "people"
        indexes = [models.Index(fields=["library", "revision"])]


class Recognition(Claimable):
    """How far a library's faces have been grouped and matched."""

    library = models.OneToOneField("Library", models.CASCADE, related_name="recognition")
    switched_on = models.BooleanField(default=True)
    # The library's revision that groups and suggestions are up to date with.
    revision = models.BigIntegerField(default=0)
    # When a person last changed a face. Results that were computed before then are dropped.
    edited = models.BigIntegerField(default=0)
    groups_used = models.IntegerField(default=0)
