"""Fills an empty library with made photos: python -m benchmarks.filling COUNT.

Each has perturbed real features and the keywords of the real photo that it resembles. A tenth
are tagged. There are no files or thumbnails behind the rows.
"""

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import django
import numpy as np

import annotation_site  # noqa: F401
from annotator.tables import read_table
from benchmarks.samples import feature_source, labels
from benchmarks.vectors import embeddings_with_sources

KEYWORDS, PHOTOS_PER_FOLDER = 500, 250
FIRST_DAY, DAYS = 1_000_000_000, 25 * 365
CAMERAS = ("Apple iPhone 13", "Canon EOS 6D", "Fujifilm X-T3", "Nikon D750", "Pixel 8")
PLACES = ("", "", "Kyoto, Japan", "Leeds, England, United Kingdom", "Lyon, France")


def real_photos() -> tuple[list[list[str]], dict[str, Any]]:
    """Corel5k's photos. Its commoner words are each split in two, to make 500."""
    rows = read_table(labels("corel5k")).rows
    counts = Counter(word for row in rows for word in row.keywords)
    split = {word for word, _ in counts.most_common(KEYWORDS - len(counts))}
    keywords = [
        [f"{word} again" if word in split and number % 2 else word for word in row.keywords]
        for number, row in enumerate(rows)
    ]
    return keywords, feature_source().features(rows, ["embedding", "look", "blobs"])


def insert(model: Any, names: Sequence[str], rows: Iterable[Sequence[Any]], **same: Any) -> None:
    """Other fields take their defaults."""
    from django.db import connection

    blank = model(**same)
    fields = [model._meta.get_field(name) for name in names]
    others = [one for one in model._meta.fields if one not in fields and not one.primary_key]
    rest = [one.get_db_prep_save(one.pre_save(blank, True), connection) for one in others]
    columns = ", ".join(f'"{one.column}"' for one in fields + others)
    table = f"{model._meta.db_table} ({columns})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row((*row, *rest))
        else:
            marks = ", ".join(["%s"] * (len(fields) + len(rest)))
            cursor.executemany(
                f"INSERT INTO {table} VALUES ({marks})", [(*row, *rest) for row in rows]
            )


def fill(count: int) -> None:
    from django.contrib.auth.models import User
    from django.core.management.color import no_style
    from django.db import connection

    from annotator.models import Features, File, Folder, Photo, Statement
    from annotator.services.accounts import libraries
    from annotator.services.editing import editing
    from annotator.services.keywords import keyword_paths
    from annotator.services.tagger import indexing
    from annotator.vision.kinds import KINDS
    from annotator.wording import tokens

    keywords, real = real_photos()
    library, random, first = libraries.first_library(), np.random.default_rng(1), 0
    with editing(library, wake=False) as edit:
        names = sorted({word for words in keywords for word in words})
        ids = {name: keyword_paths.keyword_at(edit, [name], revive=False) for name in names}
        folders = [
            (
                number + 1,
                f"/photos/{2001 + 25 * number * PHOTOS_PER_FOLDER // count}/roll {number}".encode(),
            )
            for number in range(-(-count // PHOTOS_PER_FOLDER))
        ]
        insert(Folder, ("id", "path"), folders, library=library)

    for embeddings, sources in embeddings_with_sources(real["embedding"], count):
        slots, size = range(first, first + len(sources)), len(sources)
        first += size
        made = {"embedding": embeddings}
        # A blend of two Gaussians' parameters is still a valid one.
        share, others = random.uniform(0, 0.2, (size, 1, 1)), random.permutation(sources)
        made["look"] = (1 - share) * real["look"][sources] + share * real["look"][others]
        made["blobs"] = real["blobs"][sources] * random.normal(
            1, 0.03, (size, *KINDS["blobs"].shape)
        )
        perceptual_hash = random.integers(-(2**63), 2**63, size).tolist()
        with editing(library, wake=False) as edit:
            photos = [
                (
                    *(slot + 1, slot, f"IMG_{slot}.jpg", tokens(f"IMG_{slot}.jpg"), f"{slot:064x}"),
                    *((4000, 3000) if slot % 5 else (3000, 4000)),
                    FIRST_DAY + slot * DAYS * 86_400 // count,
                    *(CAMERAS[slot // 700 % 5], PLACES[slot // 300 % 5], slot % 13 % 6, hashed),
                )
                for slot, hashed in zip(slots, perceptual_hash, strict=True)
            ]
            columns = ("id", "slot", "name", "searchable", "fingerprint", "width", "height")
            columns += ("taken_seconds", "camera", "place", "rating", "perceptual_hash")
            same = {"library": library, "revision": edit.revision}
            insert(Photo, columns, photos, **same)
            files = [
                (pk, slot // PHOTOS_PER_FOLDER + 1, name.encode(), hashed, hashed)
                for pk, slot, name, _, hashed, *_ in photos
            ]
            columns = ("photo", "folder", "name", "sha256", "fingerprint")
            insert(File, columns, files, library=library, state=File.State.READY, format="jpeg")
            for kind, values in made.items():
                stored = values.astype(KINDS[kind].dtype)
                rows = [
                    (slot + 1, slot, row.tobytes()) for slot, row in zip(slots, stored, strict=True)
                ]
                insert(
                    Features,
                    ("photo", "slot", "data"),
                    rows,
                    kind=kind,
                    version=KINDS[kind].version,
                    **same,
                )
            said = [
                (slot + 1, ids[word])
                for slot, source in zip(slots, sources, strict=True)
                if slot % 10 == 0
                for word in keywords[source]
            ]
            insert(
                Statement, ("photo", "keyword"), said, verdict=1, origin=1, revision=edit.revision
            )
            edit.library.slots_used = edit.library.slots_compared = first
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [Folder, Photo]):
            cursor.execute(statement)
        if connection.vendor == "postgresql":
            # As autovacuum would have done during a real import.
            cursor.execute("VACUUM ANALYZE")
    for kind in indexing.INDEXED:
        if indexing.is_due(library, kind):
            indexing.build(library, kind)
    User.objects.create_superuser("benchmark")


if __name__ == "__main__":
    django.setup()
    fill(int(sys.argv[1]))
