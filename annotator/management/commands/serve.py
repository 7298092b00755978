import socket
import sys
import time
from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from django.db import connection

from annotator.errors import Refused
from annotator.management.base import TagkinCommand, migrate
from annotator.models import Source

# Between two looks at the list of folders. On PostgreSQL each is a transaction.
WATCH_LIST_SECONDS = {"sqlite": 2, "postgresql": 15}


class Command(TagkinCommand):
    help = "Run the site and its workers."
    makes_library = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folders", nargs="*", metavar="FOLDER", help="to add and keep in sync")
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 opens it to your network")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--workers", type=int, default=settings.TAGKIN_WORKERS, metavar="N")

    def handle(self, *args: Any, **options: Any) -> None:
        from annotator.management.supervising import Supervisor, run_until_stopped
        from annotator.management.watching import Watcher
        from annotator.services.accounts import users
        from annotator.services.ingest import scan_requests, sources
        from annotator.services.photos import preview_cache

        address = _free_address(options["host"], options["port"])
        folders = [sources.resolve(folder) for folder in options["folders"]]
        migrate()
        library = self.library(options)
        for folder in folders:
            sources.add(library, folder)
        # Anything may have changed while the server was off.
        for source in Source.objects.all():
            scan_requests.request(source)
        preview_cache.request_trimming()

        host = "localhost" if address[0] in ("0.0.0.0", "::") else options["host"]
        local = f"http://{f'[{host}]' if ':' in host else host}:{address[1]}"
        site = getattr(settings, "TAGKIN_URL", "") or local
        greeting = [f"Tagkin is at {site}/"]
        if setup_path := users.setup_path():
            greeting.append(f"Create the administrator with this one-time link: {site}{setup_path}")

        watcher, updated = Watcher(), float("-inf")

        def each_tick() -> float:
            nonlocal updated
            if greeting and _is_listening(address):
                self.stdout.write("\n".join(greeting))
                sys.stdout.flush()
                greeting.clear()
            if time.monotonic() - updated > WATCH_LIST_SECONDS[connection.vendor]:
                updated = time.monotonic()
                watcher.update()
            return 0.05 if greeting else 1

        try:
            run_until_stopped(Supervisor(options["workers"], address), each_tick)
        finally:
            watcher.stop()


def _free_address(host: str, port: int) -> tuple[str, int]:
    """The web server would share a port that is taken instead of failing, so try it first."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as probe:
            bound = probe.getsockname()
    except (OSError, OverflowError) as error:
        raise Refused(
            f"Cannot listen on {host} port {port}: {error}. See --host and --port."
        ) from error
    return bound[0], bound[1]


def _is_listening(address: tuple[str, int]) -> bool:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address[0], address[0])
    try:
        socket.create_connection((host, address[1]), timeout=1).close()
    except OSError:
        return False
    return True
