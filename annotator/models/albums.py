from django.conf import settings
from django.db import models


class Album(models.Model):
    class Order(models.TextChoices):
        OLDEST = "oldest", "Oldest first"
        NEWEST = "newest", "Newest first"
        MANUAL = "manual", "By hand"

    library = models.ForeignKey("Library", models.CASCADE, related_name="albums")
    name = models.CharField(max_length=200)
    created = models.DateTimeField(auto_now_add=True)
    # It counts only while the album shows it.
    cover = models.ForeignKey("Photo", models.SET_NULL, null=True, blank=True, related_name="+")
    order = models.CharField(max_length=10, choices=Order, default=Order.OLDEST.value)
    # The order by hand, as photos' slots. One that is removed and put back thus keeps its place.
    arrangement = models.JSONField(default=list, blank=True)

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
