"""Lets a command wait for the workers, starting some if none is running."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import OperationalError, connection
from rich.console import Console
from rich.text import Text

from annotator.errors import Refused
from annotator.management.supervising import Supervisor
from annotator.models import Job, Library
from annotator.queries.work.backlog import Backlog, backlog_of, live_workers
from annotator.services.tagger import context
from annotator.services.work import scheduling
from annotator.services.work.claims import free_dead_workers, local_workers

# Photos are searchable without these.
NOT_WAITED_FOR = (Job.Kind.EXPORT,)
LOG_SECONDS = 10


def describe(backlog: Backlog) -> str:
    parts = [
        f"{job.get_kind_display()}: {job.message or job.status} ({job.progress:.0%})"
        for job in backlog.jobs[:2]
    ]
    counts = {
        "files to read": backlog.files_to_read,
        "photos to analyse": backlog.photos_to_analyse,
        "photos to check for text": backlog.texts_to_read,
        "blocks to re-tag": backlog.blocks_to_retag,
    }
    parts += [f"{count:,} {what}" for what, count in counts.items() if count]
    if backlog.photos_left and backlog.seconds_left:
        parts.append(
            f"{backlog.photos_per_second:.1f} a second, {duration(backlog.seconds_left)} left"
        )
    return "; ".join(parts)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """One changing line on a terminal; a line now and then in a log."""
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    logged, last = float("-inf"), ""

    def log(text: str) -> None:
        nonlocal logged, last
        if text and text != last and time.monotonic() - logged > LOG_SECONDS:
            logged, last = time.monotonic(), text
            console.print(text)

    if console.is_terminal:
        with console.status("") as status:
            yield lambda text: status.update(Text(text))
    else:
        yield log


@contextmanager
def workers() -> Iterator[Supervisor]:
    """They start at once, so that they are up by the time there is work."""
    free_dead_workers()
    with Supervisor(0 if live_workers().exists() else _worker_count()) as supervisor:
        supervisor.start()
        yield supervisor


def _worker_count() -> int:
    return max(int(settings.TAGKIN_WORKERS), 1)


def wait(library: Library, supervisor: Supervisor, is_done: Callable[[Backlog], bool]) -> None:
    if library.paused:
        raise Refused("The library is paused. The work is queued; resume it on the Jobs page.")
    # The command has a row of its own while it holds files back.
    own_rows = local_workers().filter(pid=os.getpid()).count()
    with status_line() as show:
        while True:
            supervisor.tick()
            if dying := supervisor.dying_worker:
                raise Refused(
                    f"The workers keep dying: the last {dying.last_end}. Look for the cause above; "
                    "if there is none, memory may have run out. The work stays queued."
                )
            try:
                started = time.thread_time()
                backlog = backlog_of(library)
                looking = time.thread_time() - started
                if is_done(backlog):
                    return
            except OperationalError as error:
                show(f"Waiting for the database: {error}")
                connection.close()
                time.sleep(1)
                continue
            if backlog.workers <= own_rows and not supervisor.workers:
                supervisor.add_workers(_worker_count())
            show(describe(backlog))
            # Looking is itself work, the more so at a long queue.
            time.sleep(max(10 * looking, 0.1 if backlog.photos_left < 50 else 1))


def wait_until_searchable(library: Library, supervisor: Supervisor, quick: bool = True) -> None:
    """Until every photo is analysed, and tagged by any model that the import calls for.

    Unless `quick`, also until what follows is done, such as finding faces.
    """

    def is_idle(backlog: Backlog) -> bool:
        left = backlog.files_to_read + backlog.photos_to_analyse + backlog.blocks_to_retag
        jobs = [job for job in backlog.jobs if job.kind not in NOT_WAITED_FOR]
        return not (left or jobs or supervisor.preparer.is_running)

    def is_done(backlog: Backlog) -> bool:
        if not is_idle(backlog):
            return False
        library.refresh_from_db()
        scheduling.schedule(library)
        backlog = backlog_of(library)
        if not quick and (backlog.follow_ups or backlog.recognising):
            return False
        return is_idle(backlog) and not backlog.keywords_to_teach and context.is_up_to_date(library)

    wait(library, supervisor, is_done)
