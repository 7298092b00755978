from django.db import models


class Worker(models.Model):
    """A live worker process. Pending rows point at the one that took them.

    Deleting the row of a dead worker therefore frees all that it held.
    """

    host = models.CharField(max_length=255)
    pid = models.IntegerField()
    # A busy worker renews `seen` every few seconds. An idle one holds a lock instead.
    busy = models.BooleanField(default=False)
    seen = models.DateTimeField()


class Priority(models.IntegerChoices):
    """Who is waiting for a file or photo. Lower goes first."""

    UPLOADED = 0
    TAGGED = 1
    REST = 2
    # A file that is still being written, or whose old picture may turn up under another name.
    LAST = 3


class Claimable(models.Model):
    worker = models.ForeignKey(Worker, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        abstract = True


class PendingWork(Claimable):
    """One kind of work that a photo waits for. The row is deleted once it is done."""

    class Kind(models.TextChoices):
        # With the embedding too where the encoder is ready; elsewhere that is left for later.
        FEATURES = "features"
        EMBEDDING = "embedding"
        FACES = "faces"
        METADATA = "metadata"
        TEXT = "text"

    library = models.ForeignKey("Library", models.CASCADE, related_name="pending", db_index=False)
    photo = models.ForeignKey("Photo", models.CASCADE, related_name="pending", db_index=False)
    kind = models.CharField(max_length=20, choices=Kind)
    priority = models.SmallIntegerField(choices=Priority, default=Priority.REST)
    # Work that failed is not taken again until someone asks.
    failed = models.BooleanField(default=False)
    problem = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "pending work"
        constraints = [models.UniqueConstraint(fields=["photo", "kind"], name="once_pending")]
        indexes = [
            models.Index(
                fields=["library", "kind", "priority", "photo"],
                name="work_queue",
                condition=models.Q(failed=False),
            ),
            models.Index(fields=["library"], name="failed_work", condition=models.Q(failed=True)),
        ]

    def __str__(self) -> str:
        return str(self.photo)


class Job(Claimable):
    """Background work with a beginning and an end. Work on single photos is not a job."""

    class Kind(models.TextChoices):
        SCAN = "scan", "Scan folder"
        PREVIEW = "preview", "Preview an import"
        IMPORT = "import", "Import"
        TRAIN = "train", "Retrain"
        RETAG = "retag", "Re-tag"
        EXPORT = "export", "Export"
        INDEX = "index", "Build search index"
        DUPLICATES = "duplicates", "Look for duplicates"
        BACKUP = "backup", "Daily backup"
        PURGE = "purge", "Clear away what was deleted"
        TRIM = "trim", "Make room among the previews"
        FACES = "faces", "Prepare the face models"
        ENCODER = "encoder", "Prepare the image-text model"

    class State(models.TextChoices):
        # A job stays open until it ends, so one whose worker died is simply waiting again.
        OPEN = "open"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    # Each machine runs these for itself, so no worker takes them.
    PREPARING = (Kind.ENCODER, Kind.FACES)

    library = models.ForeignKey("Library", models.CASCADE, null=True, related_name="jobs")
    kind = models.CharField(max_length=20, choices=Kind)
    arguments = models.JSONField(default=dict)
    state = models.CharField(max_length=20, choices=State, default=State.OPEN, db_index=True)
    progress = models.FloatField(default=0)
    # The current step, then the outcome or the cause of failure.
    message = models.TextField(blank=True)
    result = models.JSONField(default=dict)
    attempts = models.SmallIntegerField(default=0)
    created = models.DateTimeField(auto_now_add=True)
    ended = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]

    @property
    def status(self) -> str:
        """waiting, running, done, failed or cancelled."""
        if self.state != self.State.OPEN:
            return self.state
        return "running" if self.worker_id else "waiting"
