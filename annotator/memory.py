import ctypes
import sys

# A process that has had nothing to do for this long gives back what it can load again.
REST_SECONDS = 120
# A worker that has grown by more than this since its start is worth starting afresh.
GROWN_BYTES = 60_000_000
# The most that glibc allows.
REUSED_BYTES = 32 << 20
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3


def return_freed_memory() -> None:
    """After loading something large: glibc would keep what was freed for good."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def reuse_freed_memory() -> None:
    """For work on pictures: glibc would map each large buffer anew, page by page."""
    if sys.platform == "linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        set_option(M_MMAP_THRESHOLD, REUSED_BYTES)
        set_option(M_TRIM_THRESHOLD, 2 * REUSED_BYTES)
