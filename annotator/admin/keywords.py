"""Keywords, what people said about them, and what was predicted."""

import numpy as np
from django.contrib import admin

from annotator.admin import cells
from annotator.admin.site import Table
from annotator.models import Keyword, Prediction
from annotator.models.predictions import ENTRY

MOST_ENTRIES = 200


class Keywords(Table):
    list_display = ("name", "library", "parent", "state", "target")
    list_filter = ("library", "state")
    list_select_related = ("library", "parent", "target")
    search_fields = ("name",)
    ordering = ("-id",)
    deferred = ("embedding",)
    fields = (*list_display, "staleness", "tables")

    def tables(self, keyword: Keyword) -> str:
        return cells.lists("keyword", keyword.pk, "statement", "prediction")


class Statements(Table):
    list_display = ("id", "photo", "keyword", "verdict", "origin", "user")
    list_select_related = ("photo", "keyword", "user")
    ordering = ("-id",)
    deferred = ("keyword__embedding",)
    fields = (*list_display, "revision")


class Predictions(Table):
    list_display = ("id", "keyword", "library", "block", "photos_shown", "revision")
    list_select_related = ("keyword", "library")
    ordering = ("keyword_id", "block")
    deferred = ("weaker", "keyword__embedding")
    fields = (*list_display, "version", "entries")

    def photos_shown(self, row: Prediction) -> int:
        return len(row.shown) // ENTRY.itemsize

    @admin.display(description=f"The {MOST_ENTRIES} likeliest")
    def entries(self, row: Prediction) -> str:
        found = [
            (slot, confidence, base, "yes" if is_shown else "no")
            for data, is_shown in ((row.shown, True), (row.weaker, False))
            for slot, confidence, base, _ in np.frombuffer(data, ENTRY).tolist()
        ]
        best = sorted(found, key=lambda entry: -entry[1])[:MOST_ENTRIES]
        return cells.table(("Slot", "Confidence", "Before its lesson", "Shown"), best)
