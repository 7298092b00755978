"""Imports of other programs' catalogues and of spreadsheets, and what each of those last said."""

from django.conf import settings
from django.db import models

from annotator.models.paths import PathField


class Import(models.Model):
    """One catalogue or spreadsheet on its way in: first previewed, then applied."""

    library = models.ForeignKey("Library", models.CASCADE, related_name="imports")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    created = models.DateTimeField(auto_now_add=True)
    name = models.TextField()
    # On the server, or else an upload's name in storage.
    path = PathField(default="", blank=True)
    stored_as = models.TextField(blank=True)
    # Where folders are now, by where they were; and the answers to the reader's questions.
    moves = models.JSONField(default=dict, blank=True)
    answers = models.JSONField(default=dict, blank=True)

    is_preview = models.BooleanField(default=True)
    job = models.ForeignKey("Job", models.SET_NULL, null=True, blank=True, related_name="+")
    # While its files are being read, the job waits until then to apply what more it can.
    resume_at = models.DateTimeField(null=True, blank=True)
    # A `services.imports.report.Report`; empty until its job has made one.
    report = models.JSONField(default=dict, blank=True)
    catalogue = models.ForeignKey("ImportedCatalogue", models.SET_NULL, null=True, blank=True)
    # Undoes the import of a spreadsheet.
    change = models.ForeignKey("Change", models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    @property
    def status(self) -> str:
        """previewing, previewed, importing, done, failed or cancelled."""
        state = self.job.state if self.job else "done"
        if state == "open":
            return "previewing" if self.is_preview else "importing"
        return "previewed" if state == "done" and self.is_preview else state


class ImportedCatalogue(models.Model):
    library = models.ForeignKey("Library", models.CASCADE, related_name="+", db_index=False)
    # A hash of `Contents.identity`.
    identity = models.CharField(max_length=32)
    is_edit = models.BooleanField(default=False)
    # Each as a keyword's levels and then the synonym.
    synonyms = models.JSONField(default=list, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["library", "identity"], name="one_per_identity")
        ]


class ImportedPhoto(models.Model):
    """The next import applies only what differs from this, so it undoes no edit."""

    catalogue = models.ForeignKey(ImportedCatalogue, models.CASCADE, related_name="photos")
    photo = models.ForeignKey("Photo", models.CASCADE, related_name="+", db_index=False)
    # As `services/imports/records.py` describes.
    record = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["photo", "catalogue"], name="once_imported")]


class HiddenFile(models.Model):
    """A file that is yet to be read, and whose photo is to be hidden from the start."""

    file = models.OneToOneField("File", models.CASCADE, related_name="+")
    catalogue = models.ForeignKey(ImportedCatalogue, models.CASCADE, related_name="+")


class ImportedAlbum(models.Model):
    catalogue = models.ForeignKey(ImportedCatalogue, models.CASCADE, related_name="albums")
    key = models.TextField()
    # None once a person has deleted it, which keeps the catalogue from making it again.
    album = models.ForeignKey("Album", models.SET_NULL, null=True, blank=True, related_name="+")
    # As the catalogue last had them.
    name = models.TextField()
    arrangement = models.JSONField(default=list, blank=True)
