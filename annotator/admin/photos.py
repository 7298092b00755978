"""Libraries, their photos and files, and what is computed from each photo."""

from typing import Any

import numpy as np
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from annotator.admin import cells
from annotator.admin.site import Table
from annotator.models import Features, File, Library, Photo
from annotator.models.photo_fields import FROM_METADATA
from annotator.queries.work.pending import outstanding
from annotator.vision.kinds import KINDS

# Of a classic blob, after its area: the paper's form, colour and texture features.
BLOB_COLUMNS = [
    f"{name}{n + 1}" for name, size in (("F", 3), ("LAB", 6), ("T", 4)) for n in range(size)
]
VALUES_A_LINE = 16


class Libraries(Table):
    list_display = ("name", "slots_used", "method", "paused", "retraining")
    fields = (
        *list_display,
        *("created", "revision", "options", "active_version", "unlearned", "use_starter_words"),
        "tables",
    )

    def retraining(self, library: Library) -> str:
        return cells.page("Retrain", "models", library.pk)

    def tables(self, library: Library) -> str:
        return cells.lists("library", library.pk, "photo", "keyword", "modelversion")


class Photos(Table):
    list_display = ("name", "library", "slot", "state", "taken", "width", "height")
    list_filter = ("library",)
    list_select_related = ("library",)
    ordering = ("-library_id", "-slot")
    fields = (
        *list_display,
        *("fingerprint", "added", "analysed", *FROM_METADATA),
        *("damaged", "offline", "copy_group", "waits_for", "page", "tables"),
    )

    def waits_for(self, photo: Photo) -> str:
        work = outstanding(photo)
        return " ".join([", ".join(sorted(work.kinds)), work.problem]).strip()

    def page(self, photo: Photo) -> str:
        return cells.page("Open in the library", "photo", photo.library_id, photo.pk)

    def tables(self, photo: Photo) -> str:
        return cells.lists("photo", photo.pk, "file", "blobs", "features", "statement")


class Files(Table):
    list_display = ("place", "library", "state", "format", "size", "missing", "problem")
    list_select_related = ("library", "folder")
    ordering = ("-id",)
    deferred = ("metadata",)
    fields = (*list_display, "photo", "sha256", "fingerprint", "is_raw", "metadata")

    def place(self, file: File) -> str:
        return str(file)


class KindFilter(admin.SimpleListFilter):
    """Django's own would read the whole table to find the kinds."""

    title = parameter_name = "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(kind, kind) for kind in model_admin.kinds]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if self.value() not in KINDS:
            return queryset
        # Naming the libraries lets the database use its index of library, kind and slot.
        libraries = list(Library.objects.values_list("id", flat=True))
        return queryset.filter(library__in=libraries, kind=self.value())


class FeatureRows(Table):
    kinds = tuple(KINDS)
    list_display = ("id", "photo", "library", "kind", "version")
    list_filter = ("library", KindFilter)
    list_select_related = ("library", "photo")
    ordering = ("library_id", "kind", "slot")
    deferred = ("data",)
    fields = ("photo", "library", "kind", "version", "revision", "values")

    def values(self, row: Features) -> str:
        kind = KINDS.get(row.kind)
        if kind is None or kind.version != row.version:
            return "Made by another release. They are computed again when they are needed."
        width = kind.shape[1] if len(kind.shape) > 1 else VALUES_A_LINE
        lines = np.frombuffer(row.data, kind.dtype).reshape(-1, width).tolist()
        return cells.table(self.headings(width), lines)

    def headings(self, width: int) -> list[Any]:
        return list(range(1, width + 1))


class BlobRows(FeatureRows):
    kinds = tuple(kind for kind in KINDS if kind.endswith("blobs"))

    def headings(self, width: int) -> list[Any]:
        is_classic = width == 1 + len(BLOB_COLUMNS)
        return ["Area", *(BLOB_COLUMNS if is_classic else super().headings(width - 1))]
