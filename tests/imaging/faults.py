"""What a decoder may do with a bad file. Light, as the sandbox's child imports it."""

import os
import re
import resource
import signal
import time
from pathlib import Path


def crash():
    os.kill(os.getpid(), signal.SIGSEGV)


def hang(note):
    Path(note).write_text(str(os.getpid()))
    time.sleep(60)


def hang_holding_the_interpreter():
    re.match(r"(a+)+b", "a" * 60)


def allocate(size):
    return len(b"x" * size)


def allocate_past_the_system_limit(size):
    """As on macOS, which does not enforce it."""
    hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
    resource.setrlimit(resource.RLIMIT_DATA, (hard, hard))
    held = b"x" * size
    time.sleep(60)
    return len(held)


def chatter(value):
    print("noise")
    time.sleep(0.02)
    return value, os.getpid()


def hold_memory(size, seconds):
    """Gives the times between which it had that much."""
    held, start = b"x" * size, time.time()
    time.sleep(seconds)
    return start, time.time(), len(held)
