"""Short codes for embeddings, which FAISS scans to shortlist the best matches.

Embeddings are centred, turned onto their principal axes and product-quantised with four bits
for every few axes. This is the only module that loads FAISS.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import faiss as typed_faiss
import numpy as np
from numpy.typing import NDArray

from annotator.archives import ALIGNMENT
from annotator.arrays import Floats, Mask, Slots

# FAISS's stubs leave out the low-level classes that scanning a memory map needs.
faiss: Any = typed_faiss

AXES_PER_PART = 4
BITS_PER_PART = 4
# FAISS interleaves the codes of this many vectors.
CODES_PER_PACK = 32


def encode(sample: Floats, slots: Slots, batches: Iterable[Floats]) -> dict[str, NDArray[Any]]:
    """Train on the sample and encode every batch. Gives the arrays that `Scanner` takes."""
    faiss.omp_set_num_threads(1)
    mean = sample.mean(axis=0)
    centred = sample - mean
    axes = _balanced_axes(centred)
    parts = len(axes) // AXES_PER_PART
    index = faiss.IndexPQFastScan(len(axes), parts, BITS_PER_PART, faiss.METRIC_INNER_PRODUCT)
    index.train(centred @ axes.T)
    for batch in batches:
        index.add((batch - mean) @ axes.T)
    codes = _as_inverted_list(index, slots)
    # FAISS puts an odd-sized header before codes that it needs aligned, so the end is aligned.
    padding = -len(codes) % ALIGNMENT
    return {
        "axes": axes,
        "centroids": faiss.vector_to_array(index.pq.centroids),
        "codes": np.pad(codes, (padding, 0)),
        "padding": np.array(padding),
    }


def _balanced_axes(centred: Floats) -> Floats:
    """Principal axes as rows, dealt out so that strong ones share parts with weak ones.

    A part then spends most of its bits on its strongest axis. Rows of zeros fill the parts up
    to an even number, as FAISS packs two to a byte.
    """
    dimensions = centred.shape[1]
    strongest_first = np.linalg.eigh(centred.T @ centred).eigenvectors.T[::-1]
    padded = np.pad(strongest_first, ((0, -dimensions % (2 * AXES_PER_PART)), (0, 0)))
    rounds = padded.reshape(AXES_PER_PART, -1, dimensions)
    # FAISS rounds every part's scores on the widest part's scale, so even out the strong axes.
    parts = rounds.shape[1]
    rounds[0] = np.linalg.qr(np.random.default_rng(0).normal(size=(parts, parts))).Q @ rounds[0]
    rounds[1:] = rounds[1:, ::-1]
    return rounds.transpose(1, 0, 2).reshape(-1, dimensions).astype(np.float32)


def _as_inverted_list(index: Any, slots: Slots) -> NDArray[np.uint8]:
    """The packed codes in the one form that FAISS scans in place, with no copy per process."""
    ids = np.pad(slots, (0, -len(slots) % CODES_PER_PACK), constant_values=-1)
    lists = faiss.ArrayInvertedLists(1, index.code_size)
    lists.add_entries(0, len(ids), faiss.swig_ptr(ids), index.codes.data())
    writer = faiss.VectorIOWriter()
    faiss.write_InvertedLists(lists, writer)
    serialised: NDArray[np.uint8] = faiss.vector_to_array(writer.data)
    return serialised


class Scanner:
    """Searches a snapshot's codes. Safe to share among threads."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        # FAISS points into the memory map, which lives as long as these arrays do.
        self._arrays = arrays
        width = len(arrays["axes"])
        only_cell = faiss.IndexFlatIP(width)
        only_cell.add(np.zeros((1, width), np.float32))
        self._index = faiss.IndexIVFPQFastScan(
            only_cell, width, 1, width // AXES_PER_PART, BITS_PER_PART, faiss.METRIC_INNER_PRODUCT
        )
        faiss.copy_array_to_vector(arrays["centroids"], self._index.pq.centroids)
        codes = arrays["codes"][int(arrays["padding"]) :]
        reader = faiss.ZeroCopyIOReader(faiss.swig_ptr(codes), len(codes))
        self._index.replace_invlists(faiss.read_InvertedLists(reader), True)
        self._index.by_residual = False
        self._index.is_trained = True
        self._index.ntotal = len(arrays["slots"])

    def shortlist(self, query: Floats, length: int, allowed: Mask) -> Slots:
        """The allowed slots whose codes score highest, best first."""
        # OpenMP keeps this setting for each calling thread.
        faiss.omp_set_num_threads(1)
        selector = faiss.IDSelectorBitmap(np.packbits(allowed, bitorder="little"))
        # Centring took the same amount off every score, so the query is only turned.
        turned = np.vecdot(self._arrays["axes"], query)
        parameters = faiss.SearchParametersIVF(sel=selector, nprobe=1)
        slots: Slots = self._index.search(turned[None], length, params=parameters)[1][0]
        return slots[slots >= 0]


def widened(vectors: NDArray[np.float16]) -> Floats:
    """Contiguous vectors as float32, in half the time that NumPy takes."""
    faiss.omp_set_num_threads(1)
    halves = faiss.ScalarQuantizer(vectors.shape[1], faiss.ScalarQuantizer.QT_fp16)
    return np.asarray(halves.decode(vectors.view(np.uint8)))


def half_inner_products(runs: Iterable[NDArray[np.float16]], query: Floats) -> Iterator[Floats]:
    """The exact scores of each contiguous run of vectors, without widening them in memory."""
    if not hasattr(faiss.InvertedListScanner, "distances_to_codes"):
        # The last FAISS for macOS 14 lacks it, so there a few vectors are widened at a time.
        for run in runs:
            parts = np.array_split(run, len(run) // 1000 + 1)
            yield np.concatenate([np.vecdot(part.astype(np.float32), query) for part in parts])
        return
    halves = faiss.ScalarQuantizer(len(query), faiss.ScalarQuantizer.QT_fp16)
    scorer = halves.select_InvertedListScanner(faiss.METRIC_INNER_PRODUCT, None, False, None)
    try:
        scorer.set_query(faiss.swig_ptr(query))
        for run in runs:
            scores = np.empty(len(run), np.float32)
            codes = run.view(np.uint8)
            scorer.distances_to_codes(len(run), faiss.swig_ptr(codes), faiss.swig_ptr(scores))
            yield scores
    finally:
        # Python does not own the scorer. Claiming it with `thisown` miscounts a reference
        # inside SWIG, which in time breaks every FAISS class.
        faiss.InvertedListScanner.__swig_destroy__(scorer)
