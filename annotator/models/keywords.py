from django.conf import settings
from django.db import models


class Keyword(models.Model):
    class State(models.IntegerChoices):
        OWN = 0
        STARTER = 1
        # These two stand for `target`. A former name, left by a rename, move or merge, catches
        # files that still carry it.
        SYNONYM = 2
        FORMER = 3
        # Kept so that files and models do not bring it back.
        DELETED = 4
        # A name that was taken off its keyword, and is free again. Kept for undo. A removed
        # synonym is kept under its keyword, so that a list does not bring it back.
        UNUSED = 5

    class Staleness(models.IntegerChoices):
        """Whether statements have come since its suggestions were made, and from whom."""

        FRESH = 0
        FROM_FILES = 1
        FROM_PERSON = 2

    library = models.ForeignKey("Library", models.CASCADE, related_name="keywords")
    parent = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="+")
    name = models.TextField()
    state = models.SmallIntegerField(choices=State, default=State.OWN)
    target = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="+")
    staleness = models.SmallIntegerField(choices=Staleness, default=Staleness.FRESH, db_index=True)
    # The encoder's vector for the name, kept because it is slow to make.
    embedding = models.BinaryField(null=True)
    # The starter word that the name means, which gives way to it. Null until it is compared.
    starter_word = models.TextField(null=True, editable=False)  # noqa: DJ001
    # Whether copies name it among their flat keywords, and whether a person chose that.
    exported = models.BooleanField(default=True)
    exported_edited = models.BooleanField(default=False, editable=False)
    # On the library's keyword list, to which the library can be held.
    listed = models.BooleanField(default=False)
    # Came with a list or a catalogue, and no photo has had it. Its name is not embedded.
    dormant = models.BooleanField(default=False, editable=False)

    class Meta:
        indexes = [
            models.Index(
                fields=["library", "state"],
                condition=models.Q(starter_word__isnull=True, dormant=False),
                name="uncompared_keywords",
            )
        ]

    def __str__(self) -> str:
        return self.name


class Statement(models.Model):
    """What a person said about a photo and a keyword. Only these are trained on."""

    class Verdict(models.IntegerChoices):
        GIVEN = 1
        # A suggestion was accepted, which says nothing about the photo's other keywords.
        CONFIRMED = 2
        REJECTED = 3
        # Taken off without being called wrong. The row keeps files from putting it back.
        REMOVED = 4

    class Origin(models.IntegerChoices):
        """A statement replaces only those of the same or a lower origin."""

        FILE = 1
        TABLE = 2
        PERSON = 3

    POSITIVE = (Verdict.GIVEN, Verdict.CONFIRMED)

    photo = models.ForeignKey("Photo", models.CASCADE, related_name="statements", db_index=False)
    keyword = models.ForeignKey(Keyword, models.CASCADE, related_name="statements")
    verdict = models.SmallIntegerField(choices=Verdict)
    origin = models.SmallIntegerField(choices=Origin)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, db_index=False
    )
    revision = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["photo", "keyword"], name="one_verdict")]
