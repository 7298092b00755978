"""The features of a table's photos: computed as the library computes them, and cached."""

import hashlib
import os
import sqlite3
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from annotator.arrays import Arrays, Floats
from annotator.evaluation.corpus import refuse
from annotator.imaging.errors import Unreadable
from annotator.imaging.formats import MAX_BYTES
from annotator.imaging.renditions import open_thumbnail, thumbnail_of
from annotator.imaging.sandbox import isolated
from annotator.imaging.versions import THUMBNAIL_VERSION
from annotator.progress import Progress
from annotator.tables import Row
from annotator.vision.describing import describe
from annotator.vision.kinds import KINDS

if TYPE_CHECKING:
    from annotator.vision.encoder.running import Encoder

# Photos between writes to the cache: an interrupted run loses no more.
BATCH = 64
SCHEMA = "CREATE TABLE IF NOT EXISTS feature (hash, recipe, value, UNIQUE (hash, recipe))"
CLASSIC_ADVICE = "The methods dimatex, patsi and multipatsi-weighted work without it."


def recipe(kind: str) -> str:
    return f"{kind} {KINDS[kind].version} {THUMBNAIL_VERSION}"


def content_hash(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise Unreadable("The file is too large.")
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def decode_and_describe(path: Path, kinds: Sequence[str]) -> tuple[bytes, Arrays]:
    thumbnail = thumbnail_of(path)
    return thumbnail, describe(open_thumbnail(thumbnail), kinds)


class FeatureSource:
    def __init__(self, cache: Path, encoder_source: str, progress: Progress) -> None:
        self.cache, self.encoder_source, self.progress = cache, encoder_source, progress

    @cached_property
    def encoder(self) -> "Encoder":
        from annotator.vision.encoder.files import EncoderUnavailable
        from annotator.vision.encoder.preparing import prepare
        from annotator.vision.encoder.running import Encoder

        if self.encoder_source == "off":
            raise ValueError(f"This needs the encoder, but TAGKIN_ENCODER is off. {CLASSIC_ADVICE}")
        try:
            prepare(Path(self.encoder_source) if self.encoder_source else None, self.progress)
        except EncoderUnavailable as error:
            raise ValueError(f"{error} {CLASSIC_ADVICE}") from error
        return Encoder()

    def keyword_embeddings(self, words: Sequence[str]) -> Floats:
        encoder = self.encoder
        self.progress(0, "Reading the keywords' names")
        return encoder.embed_keywords(words)

    def features(self, rows: Sequence[Row], kinds: Iterable[str]) -> Arrays:
        """Raises TableError with the rows whose files cannot be read."""
        arrays = {
            kind: np.empty((len(rows), *KINDS[kind].shape), KINDS[kind].dtype) for kind in kinds
        }
        try:
            self.cache.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.cache / "features-1.sqlite3", timeout=60)) as store:
                store.execute(SCHEMA)
                self.fill(arrays, rows, store)
        except (OSError, sqlite3.Error) as error:
            cause = f"The feature cache in {self.cache} cannot be used: {error}."
            raise ValueError(f"{cause} It is safe to delete.") from error
        return arrays

    def fill(self, arrays: Arrays, rows: Sequence[Row], store: sqlite3.Connection) -> None:
        problems: dict[int, str] = {}
        # Classic features are computed in the decoders' processes, and the encoder frees the GIL.
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for start in range(0, len(rows), BATCH):
                self.progress(start / len(rows), "Describing photos")
                jobs, fresh = {}, []
                for photo, row in enumerate(rows[start : start + BATCH], start):
                    try:
                        digest = content_hash(row.path)
                    except (OSError, Unreadable) as error:
                        problems[photo] = str(error)
                        continue
                    if missing := self.recall(store, digest, arrays, photo):
                        learned = any(KINDS[kind].uses_encoder for kind in missing)
                        encoder = self.encoder if learned else None
                        jobs[photo] = digest, pool.submit(compute, row.path, missing, encoder)
                for photo, (digest, job) in jobs.items():
                    try:
                        for kind, value in job.result().items():
                            arrays[kind][photo] = value
                            fresh.append((digest, recipe(kind), value.tobytes()))
                    except (OSError, Unreadable) as error:
                        problems[photo] = str(error)
                with store:
                    store.executemany("INSERT OR REPLACE INTO feature VALUES (?, ?, ?)", fresh)
        refuse([(rows[at], f"{rows[at].path.name}: {problems[at]}") for at in sorted(problems)])

    @staticmethod
    def recall(store: sqlite3.Connection, digest: str, arrays: Arrays, photo: int) -> list[str]:
        """Copies in what is cached for a photo, and returns the kinds that are not."""
        cached = dict(store.execute("SELECT recipe, value FROM feature WHERE hash = ?", [digest]))
        missing = [kind for kind in arrays if recipe(kind) not in cached]
        for kind in arrays.keys() - missing:
            array = arrays[kind]
            array[photo] = np.frombuffer(cached[recipe(kind)], array.dtype).reshape(array.shape[1:])
        return missing


def compute(path: Path, kinds: Sequence[str], encoder: "Encoder | None") -> Arrays:
    learned = [kind for kind in kinds if KINDS[kind].uses_encoder]
    classic = [kind for kind in kinds if kind not in learned]
    thumbnail, values = isolated(decode_and_describe, path, classic)
    return values | describe(open_thumbnail(thumbnail), learned, encoder) if learned else values
