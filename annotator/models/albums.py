from django.conf import settings
from django.db import models


class Album(models.Model):
    library = models.ForeignKey("Library", models.CASCADE, related_name="albums")
    name = models.CharField(max_length=200)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class AlbumEntry(models.Model):
    album = models.ForeignKey(Album, models.CASCADE, related_name="entries", db_index=False)
    photo = models.ForeignKey("Photo", models.CASCADE, related_name="album_entries")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["album", "photo"], name="once_in_album")]


class SavedSearch(models.Model):
    library = models.ForeignKey("Library", models.CASCADE, related_name="saved_searches")
    name = models.CharField(max_length=200)
    query = models.TextField()

    class Meta:
        ordering = ["name"]


class ShareLink(models.Model):
    """Shows one album to whoever has the link. Deleting it revokes it."""

    album = models.ForeignKey(Album, models.CASCADE, related_name="links")
    secret = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField(null=True, blank=True)
    show_location = models.BooleanField(default=False)
    # Unknown for links from the first release.
    made_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+"
    )
    created = models.DateTimeField(auto_now_add=True)
