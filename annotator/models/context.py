"""Suggestions by time, place or folder. They are kept apart from those of the tagger."""

from django.db import models

from annotator.models.work import Claimable


class KeywordContext(models.Model):
    """What a keyword follows. If it stops, the row is emptied, so that readers see the change."""

    library = models.ForeignKey("Library", models.CASCADE, related_name="+", db_index=False)
    keyword = models.OneToOneField("Keyword", models.CASCADE, related_name="context")
    revision = models.BigIntegerField()
    # How many statements it had, which shows when one has been erased.
    statements = models.IntegerField()
    # The fields of each `learning.context.scopes.Span`.
    spans = models.JSONField()
    # Whether these suggestions replace the tagger's, or join them.
    alone = models.BooleanField()
    # An array of ENTRY in order of slot, and the number (int32) of each one's span.
    entries = models.BinaryField()
    span_numbers = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["library", "revision"])]


class ContextCheck(Claimable):
    """How far a library's keywords have been examined."""

    library = models.OneToOneField("Library", models.CASCADE, related_name="context_check")
    # The library's, when all keywords were last up to date, and when those that people gave were.
    revision = models.BigIntegerField(default=0)
    last_tagged = models.DateTimeField(null=True, blank=True)
    # Of the photos' dates, places, folders and features.
    digest = models.CharField(max_length=64, blank=True)
    # Of the keywords up to the newest that it saw. When that changes, all are examined.
    names_digest = models.CharField(max_length=64, blank=True, default="")
    newest_keyword = models.BigIntegerField(default=0)
    # The library's revision when they last were.
    all_examined = models.BigIntegerField(default=0)
