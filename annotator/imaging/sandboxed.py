"""The child's side of `sandbox`. It imports a decoder only when a call needs it."""

import os
import resource
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection

from annotator.imaging.errors import DAMAGED, Unreadable

# An unused child exits, and so gives its memory back.
IDLE_SECONDS = 600


def out_of_memory(limit: int) -> Unreadable:
    return Unreadable(f"Reading the file needs more than {limit / 1e9:g} GB of memory.")


def follow(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(0)


def answer(connection: Connection) -> None:
    seconds, memory, function, arguments = connection.recv()
    with suppress(ValueError, OSError):
        resource.setrlimit(
            resource.RLIMIT_DATA, (memory, resource.getrlimit(resource.RLIMIT_DATA)[1])
        )
    # Ends an orphan whose decoder hangs without letting `follow` run.
    signal.alarm(int(seconds) + 5)
    result, failure = None, None
    try:
        result = function(*arguments)
    except (Unreadable, OSError) as error:
        failure = error
        # An exception's cause does not reach the parent, but its notes do.
        if error.__cause__:
            failure.add_note(repr(error.__cause__))
    except MemoryError:
        failure = out_of_memory(memory)
    except Exception:
        failure = Unreadable(DAMAGED)
        failure.add_note(traceback.format_exc())
    signal.alarm(0)
    connection.send((result, failure))


def serve(connection: Connection) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    threading.Thread(target=follow, args=[os.getppid()], daemon=True).start()
    with suppress(EOFError, ConnectionError):
        connection.send("ready")
        while connection.poll(IDLE_SECONDS):
            answer(connection)


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])))
