import ctypes
import sys

# A process that has had nothing to do for this long gives back what it can load again.
REST_SECONDS = 120
# A worker that has grown by more than this since its start is worth starting afresh.
GROWN_BYTES = 60_000_000


def return_freed_memory() -> None:
    """After loading something large: glibc would keep what was freed for good."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
