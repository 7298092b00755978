"""Trained versions, with their codebooks and cluster codes."""

import numpy as np
from django.contrib import admin

from annotator.admin import cells
from annotator.admin.site import Table
from annotator.models import Cluster, ClusterCodes, Keyword, ModelVersion
from annotator.vision.kinds import BLOBS

MOST_EXAMPLES = 200
LARGE = ("keyword_ids", "example_slots", "keyword_scores")


class Versions(Table):
    list_display = ("__str__", "library", "created", "photo_count", "statement_count", "page")
    list_filter = ("library",)
    list_select_related = ("library",)
    ordering = ("-id",)
    deferred = LARGE
    fields = ("number", "method", *list_display[1:], "options", "scores", "stored_as", "tables")

    def page(self, version: ModelVersion) -> str:
        return cells.page("Scores and activation", "version", version.library_id, version.number)

    def tables(self, version: ModelVersion) -> str:
        return cells.lists("version", version.pk, "cluster", "clustercodes")


class OfVersion(Table):
    list_select_related = ("version__library",)
    deferred: tuple[str, ...] = tuple(f"version__{name}" for name in LARGE)

    def library(self, row: Cluster | ClusterCodes) -> str:
        return row.version.library.name


class Clusters(OfVersion):
    list_display = ("name", "version", "library", "share", "page")
    ordering = ("-id",)
    fields = (*list_display, "code", "likeliest_words")

    def page(self, cluster: Cluster) -> str:
        version = cluster.version
        return cells.page("Its blobs", "cluster", version.library_id, version.number, cluster.code)

    def likeliest_words(self, cluster: Cluster) -> str:
        keywords = Keyword.objects.in_bulk([pk for pk, _ in cluster.words])
        rows = ((keywords.get(pk, "(deleted)"), p) for pk, p in cluster.words)
        return cells.table(("Keyword", "P(w|c)"), rows)


class Codes(OfVersion):
    list_display = ("id", "version", "library", "blob_kind")
    ordering = ("-id",)
    deferred = (*OfVersion.deferred, "codes")
    fields = (*list_display, "examples")

    @admin.display(description=f"The first {MOST_EXAMPLES} examples")
    def examples(self, row: ClusterCodes) -> str:
        slots = np.frombuffer(row.version.example_slots, "<i4")[:MOST_EXAMPLES]
        codes = np.frombuffer(row.codes, "<i8").reshape(-1, BLOBS)[:MOST_EXAMPLES]
        headings = ["Slot", *(f"Blob {number + 1}" for number in range(BLOBS))]
        return cells.table(headings, np.column_stack([slots, codes]).tolist())
