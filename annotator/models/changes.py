from django.conf import settings
from django.db import models


class Change(models.Model):
    """Something a person did, with what it takes to undo it."""

    library = models.ForeignKey("Library", models.CASCADE, related_name="changes")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    summary = models.TextField()
    before = models.JSONField()
    revision = models.BigIntegerField()
    undone = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)
