"""DIMATEX's word-cluster codebook: each cluster's words, and blobs that fell in it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from annotator.models import Cluster, ClusterCodes, Library, ModelVersion, Photo
from annotator.queries.catalogue.catalogue import catalogue_of
from annotator.queries.catalogue.vocabulary import Word
from annotator.queries.search.results import photos_at
from annotator.vision.kinds import BLOBS


@dataclass(frozen=True)
class Blob:
    photo: Photo
    # Its number in the map that `vision.describing.regions` gives for `kind`.
    row: int
    kind: str


@dataclass(frozen=True)
class Entry:
    cluster: Cluster
    # With P(w|c), likeliest first. Keywords that have been deleted since are left out.
    words: list[tuple[Word, float]]
    # Of photos that are still in the library.
    blob_count: int
    blobs: list[Blob]


def cluster_ids(version: ModelVersion, keyword_id: int | None = None) -> list[int]:
    """Largest first; for a keyword, the most typical: its area in the cluster, times P(w|c)."""
    if keyword_id is None:
        return list(version.clusters.values_list("id", flat=True))
    weights = {
        pk: share * probability**2
        for pk, share, words in version.clusters.values_list("id", "share", "words")
        for word_id, probability in words
        if word_id == keyword_id
    }
    return sorted(weights, key=lambda pk: -weights[pk])


def entries(
    library: Library, version: ModelVersion, ids: Sequence[int], blobs: int = 8, skip: int = 0
) -> list[Entry]:
    """These clusters of the version, each with up to `blobs` blobs after the first `skip`."""
    stored = ClusterCodes.objects.filter(version=version).first()
    if stored is None:
        return []
    catalogue, by_id = catalogue_of(library), version.clusters.in_bulk(ids)
    clusters = [by_id[pk] for pk in ids if pk in by_id]
    slots = np.frombuffer(version.example_slots, "<i4")
    codes = np.frombuffer(stored.codes, "<i8").reshape(-1, BLOBS)
    # Shuffled, or a cluster would show one outing; row by row, so that large blobs come first.
    order = np.random.default_rng(0).permutation(len(slots))
    slots = slots[order]
    codes = np.where(catalogue.live[slots], codes[order].T, -1)
    members = [np.argwhere(codes == cluster.code) for cluster in clusters]
    pages = [found[skip : skip + blobs] for found in members]
    examples = np.concatenate([np.empty(0, np.intp), *(page[:, 1] for page in pages)])
    photos = iter(photos_at(catalogue, slots[examples]))
    return [
        Entry(
            cluster,
            [(word, p) for pk, p in cluster.words if (word := catalogue.vocabulary.current(pk))],
            len(found),
            [Blob(next(photos), row, stored.blob_kind) for row in page[:, 0].tolist()],
        )
        for cluster, found, page in zip(clusters, members, pages, strict=True)
    ]
