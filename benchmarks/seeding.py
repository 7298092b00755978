"""Imports photos into the library of TAGKIN_HOME, with their features from the benchmarks' cache.

    python -m benchmarks.seeding FOLDER

They are the features that the library would compute, so only the time differs.
"""

import os
import sys
from pathlib import Path
from unittest import mock

import django

from annotator.tables import read_table
from benchmarks.samples import feature_source


def seed(folder: Path, copies: Path | None = None) -> None:
    """`copies` is a folder with some of its photos, to be imported instead."""
    from annotator.models import Library, Photo
    from annotator.services.tagger import features
    from tests.working import import_folder

    rows = read_table(folder.parent / "labels.tsv").rows
    cached = feature_source().features(rows, ("embedding", "look", "blobs"))
    places = {row.path.name: place for place, row in enumerate(rows)}

    def recall(photo: Photo, kinds: list[str]) -> features.Computed:
        return features.Computed(photo, {kind: cached[kind][places[photo.name]] for kind in kinds})

    with mock.patch.object(features, "compute", recall):
        import_folder(Library.objects.get(), copies or folder, schedule=True)


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotation_site.settings")
    django.setup()
    seed(Path(sys.argv[1]))
