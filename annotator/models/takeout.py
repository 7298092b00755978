"""What was done as a Google Takeout asked, so that it is not done again after a person undid it."""

from django.db import models


class TakeoutAlbum(models.Model):
    """A folder of a Takeout that is an album, in however many parts and exports it lies."""

    library = models.ForeignKey("Library", models.CASCADE, related_name="takeout_albums")
    # As `Folder.takeout`.
    key = models.TextField()
    # From the album's JSON. Empty until that is found.
    title = models.TextField(blank=True)
    # The name that the album was given here. Empty until it has had a photo.
    given_name = models.TextField(blank=True)
    album = models.ForeignKey("Album", models.SET_NULL, null=True, blank=True, related_name="+")


class TakeoutMark(models.Model):
    """One thing that was done to a photo; see ingest/takeout_filing.py."""

    photo = models.ForeignKey("Photo", models.CASCADE, related_name="takeout_marks")
    name = models.TextField()
