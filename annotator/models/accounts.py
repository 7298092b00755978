from django.conf import settings
from django.db import models


class Role(models.IntegerChoices):
    VIEWER = 1
    EDITOR = 2
    ADMINISTRATOR = 3


class Membership(models.Model):
    library = models.ForeignKey("Library", models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.SmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["library", "user"], name="one_role")]


class Invitation(models.Model):
    """A one-time link. Without a library, it creates the server's administrator."""

    library = models.ForeignKey("Library", models.CASCADE, null=True, related_name="invitations")
    role = models.SmallIntegerField(choices=Role)
    note = models.CharField(max_length=100, blank=True)
    secret_hash = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()


class ApiToken(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    secret_hash = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)
    last_used = models.DateTimeField(null=True)
    # The library that /dav/ stands for, by its `created`, which outlasts renumbering and deletion.
    dav_library = models.DateTimeField(null=True)
