from django.db import models


class Scene(models.Model):
    """One of the frames by which a video is tagged and searched."""

    photo = models.ForeignKey("Photo", models.CASCADE, related_name="scenes")
    # In seconds from the video's start.
    moment = models.FloatField()
    # Stored as a photo's is.
    embedding = models.BinaryField()
