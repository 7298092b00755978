import ctypes
import sys


def return_freed_memory() -> None:
    """After loading something large: glibc would keep what was freed for good."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
