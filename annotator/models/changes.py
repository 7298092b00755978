from django.conf import settings
from django.db import models


class Change(models.Model):
    """Something a person did, with what it takes to undo it."""

    library = models.ForeignKey("Library", models.CASCADE, related_name="changes")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    summary = models.TextField()
    # Laid out as `queries/changes.py` describes.
    before = models.JSONField()
    # So that a list of changes need not read a large `before`: how many values that holds, and
    # the ids of a few of its photos.
    size = models.IntegerField(null=True)
    sample = models.JSONField(null=True)
    revision = models.BigIntegerField()
    undone = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)


class Receipt(models.Model):
    """The answer to a request, kept so that the same request again gets it and does nothing."""

    digest = models.CharField(max_length=64, primary_key=True)
    # Encrypted, as it can hold a new token or session. Null while the request is under way.
    answer = models.BinaryField(null=True)
    created = models.DateTimeField(auto_now_add=True, db_index=True)
