"""The vector index: against two HNSW indexes at 100,000 photos, and alone at 1,000,000.

Recall is against an exact ranking. Searches by meaning use one thread. Against a peer, the
best of three passes counts.
"""

import multiprocessing
import tempfile
import time
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from numpy.typing import NDArray

from annotator.arrays import Mask
from annotator.index.copies import near_copies
from annotator.index.searching import VectorIndex
from annotator.index.snapshots import write_snapshot
from benchmarks.figures import Figure, cache_folder, latencies, percentile, seconds
from benchmarks.hnsw import Faiss, Peer, pgvector
from benchmarks.samples import DIMENSIONS, made_library, mapped, text_queries
from benchmarks.vectors import BATCH, Floats

Search = Callable[[Floats], Any]

RECALL = 0.98
# pgvector returns no more than ef_search rows, and allows up to 1,000.
EFFORTS = range(100, 1_001, 10)
# The largest that a library lets it grow.
TAIL_SHARE = 0.025
LOOK_DIMENSIONS = 156


def run(quick: bool) -> list[Figure]:
    compared, large, queries = (5_000, 10_000, 20) if quick else (100_000, 1_000_000, 200)
    texts = text_queries(queries)
    with tempfile.TemporaryDirectory(dir=cache_folder()) as folder:
        snapshot = Path(folder) / "snapshot"
        return [
            *against_hnsw(compared, texts, snapshot),
            *at_scale(large, texts[::5], snapshot),
            *exact_scan(large, snapshot),
            copies(large),
        ]


def against_hnsw(count: int, texts: Floats, snapshot: Path) -> Iterator[Figure]:
    vectors = mapped(made_library(count)).astype(np.float32)
    slots, allowed = np.arange(count), nearly_all(count)
    whole = index_of(vectors, count, snapshot)
    growing = index_of(vectors, round(count * (1 - TAIL_SHARE)), snapshot.with_name("growing"))
    photos = vectors[np.random.default_rng(0).choice(slots, len(texts), replace=False)]
    with pgvector(vectors) as server:
        peers: list[Peer] = [server, Faiss(vectors)]
        for kind, queries in ("text", texts), ("photo", photos):
            name = f"top 100 of {count:,} by {kind}"
            scores = queries @ vectors.T
            # Ours has a filter to apply, as it always does in the site; the peers have none.
            baselines = {}
            for peer in peers:
                effort, reached = least_effort(peer, queries, top(scores, 100))
                label = f"{peer.name} (recall {reached:.3f} at ef_search {effort})"
                baselines[label] = best_median(partial(peer.milliseconds, queries, 100))
            for state, index in ("", whole), (f", {growing.tail_size:,} in the tail", growing):
                ours = searcher(index, 100, allowed)
                found = recall(ours, queries, top(scores, 100, allowed))
                yield Figure(f"{name}{state}: recall", found, "", target=str(RECALL))
                median = best_median(partial(latencies, ours, queries))
                for label, baseline in baselines.items():
                    yield Figure(f"{name}{state}: median against {label}", median, "ms", baseline)


def best_median(times: Callable[[], list[float]]) -> float:
    return min(percentile(times(), 50) for _ in range(3))


def least_effort(peer: Peer, queries: Floats, truth: Sequence[Any]) -> tuple[int, float]:
    """Set the lowest ef_search that reaches the recall, or the highest there is."""

    def recall_at(effort: int) -> float:
        peer.set_effort(effort)
        return recall(partial(peer.search, k=100), queries, truth)

    effort = EFFORTS[bisect_left(EFFORTS, RECALL, hi=len(EFFORTS) - 1, key=recall_at)]
    return effort, recall_at(effort)


def at_scale(count: int, texts: Floats, snapshot: Path) -> Iterator[Figure]:
    library = made_library(count)
    took, peak = in_own_process(build, library, snapshot)
    yield Figure(f"build {count:,}", took, "s", target="a few minutes")
    yield Figure(f"build {count:,}: peak resident memory", peak / 1e6, "MB", target="1,500 MB")
    opening = partial(VectorIndex, DIMENSIONS, snapshot, approximate=True)
    yield Figure(f"open {count:,}", seconds(opening), "s", target="1 s")

    index = opening()
    scores = np.hstack([texts @ batch.astype(np.float32).T for batch in batches(library)])
    chance = np.random.default_rng(0).permutation(count)
    filters = {"99%": nearly_all(count), "5%": chance < count // 20, "10 photos": chance < 10}
    for share, allowed in filters.items():
        name = f"top 2,000 of {count:,} by text, {share} allowed"
        search = searcher(index, 2_000, allowed)
        found = recall(search, texts, top(scores, 2_000, allowed))
        yield Figure(f"{name}: recall", found, "", target=str(RECALL))
        yield Figure(f"{name}: p95", percentile(latencies(search, texts), 95), "ms", target="30 ms")


def exact_scan(count: int, snapshot: Path) -> Iterator[Figure]:
    """PATSI's search, whose time does not depend on the values, against just reading them."""
    vectors = np.random.default_rng(0).standard_normal((count, LOOK_DIMENSIONS), np.float32)
    write_snapshot(snapshot, np.arange(count), [vectors], LOOK_DIMENSIONS, approximate=False)
    search = searcher(VectorIndex(LOOK_DIMENSIONS, snapshot, False), 2_000, nearly_all(count))
    ours = percentile(latencies(search, vectors[:20]), 50)
    # A scan of a large library uses two threads.
    with ThreadPoolExecutor(2) as pool:
        halves = np.array_split(vectors, 2)
        reading = percentile(latencies(lambda _: list(pool.map(np.max, halves)), range(20)), 50)
    yield Figure(f"exact top 2,000 of {count:,} by look, against one read", ours, "ms", reading)


def copies(count: int) -> Figure:
    hashes = np.random.default_rng(0).integers(-(2**63), 2**63, count)
    hashes[: count // 100] = hashes[0]
    took = seconds(lambda: near_copies(hashes, 8))
    return Figure(f"near-copies within 8 bits among {count:,} hashes", took, "s", target="60 s")


def index_of(vectors: Floats, in_snapshot: int, snapshot: Path) -> VectorIndex:
    write_snapshot(snapshot, np.arange(in_snapshot), [vectors[:in_snapshot]], DIMENSIONS, True)
    index = VectorIndex(DIMENSIONS, snapshot, approximate=True)
    index.add(np.arange(in_snapshot, len(vectors)), vectors[in_snapshot:])
    return index


def batches(library: Path) -> Iterator[NDArray[np.float16]]:
    with library.open("rb") as file:
        while len(batch := np.fromfile(file, np.float16, BATCH * DIMENSIONS)):
            yield batch.reshape(-1, DIMENSIONS)


def build(library: Path, snapshot: Path) -> None:
    write_snapshot(snapshot, np.arange(len(mapped(library))), batches(library), DIMENSIONS, True)


def in_own_process(work: Callable[..., None], *arguments: object) -> tuple[float, int]:
    """The seconds that the work takes, and the most resident bytes seen meanwhile."""
    child = multiprocessing.get_context("spawn").Process(target=work, args=arguments)
    start, peak = time.perf_counter(), 0
    child.start()
    watched = psutil.Process(child.pid)
    while child.is_alive():
        peak = max(peak, watched.memory_info().rss)
        child.join(0.02)
    if child.exitcode:
        raise RuntimeError(f"{work.__name__} ended with status {child.exitcode}")
    return time.perf_counter() - start, peak


def nearly_all(count: int) -> Mask:
    allowed = np.ones(count, np.bool_)
    allowed[::100] = False
    return allowed


def searcher(index: VectorIndex, k: int, allowed: Mask) -> Search:
    return lambda query: index.search(query, k, allowed)[0]


def top(scores: Floats, k: int, allowed: Mask | None = None) -> list[Any]:
    """For each row of scores, the k allowed columns that score highest."""
    columns = np.arange(scores.shape[1]) if allowed is None else np.flatnonzero(allowed)
    k = min(k, len(columns))
    return [columns[np.argpartition(row[columns], -k)[-k:]] for row in scores]


def recall(search: Search, queries: Floats, truth: Sequence[Any]) -> float:
    pairs = zip(queries, truth, strict=True)
    return float(np.mean([np.isin(best, search(query)).mean() for query, best in pairs]))
