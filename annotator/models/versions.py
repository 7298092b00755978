from django.db import models


class ModelVersion(models.Model):
    """A trained annotator. It never changes; the library points at the active one."""

    library = models.ForeignKey("Library", models.CASCADE, related_name="versions")
    number = models.IntegerField()
    method = models.CharField(max_length=40)
    options = models.JSONField(default=dict)
    created = models.DateTimeField(auto_now_add=True)
    stored_as = models.TextField()
    # It learned from the statements up to this revision of the library.
    revision = models.BigIntegerField()
    photo_count = models.IntegerField()
    statement_count = models.IntegerField()
    # The keyword of each of its columns, and the slot (int32) of each of its examples.
    keyword_ids = models.JSONField()
    example_slots = models.BinaryField()
    # On held-out photos: {map, precision, recall, f1, photos}, None where not measured; and
    # `previous_map` and `comparable_map` for the then active version and this one on the same
    # photos and keywords. `sample` counts the photos that it saw of the library at large.
    scores = models.JSONField(default=dict)
    # Keyword id to {examples, held_out, judged, average_precision, precision, recall, learnable,
    # independent}.
    keyword_scores = models.JSONField(default=dict)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["library", "number"], name="one_number")]

    def __str__(self) -> str:
        return f"Version {self.number} ({self.method})"


class Cluster(models.Model):
    """A row of DIMATEX's word-cluster codebook, for people to read."""

    version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="clusters")
    code = models.BigIntegerField()
    name = models.CharField(max_length=200)
    # P(c), and [keyword id, P(w|c)] for its likeliest words.
    share = models.FloatField()
    words = models.JSONField()

    class Meta:
        ordering = ["-share", "code"]
        verbose_name = "codebook cluster"


class ClusterCodes(models.Model):
    """The cluster of each blob of a version's examples."""

    version = models.OneToOneField(ModelVersion, models.CASCADE, related_name="cluster_codes")
    blob_kind = models.CharField(max_length=30)
    # int64 (examples, 10), in the order of `example_slots`; -1 where there is no blob.
    codes = models.BinaryField()

    class Meta:
        verbose_name_plural = "cluster codes"
