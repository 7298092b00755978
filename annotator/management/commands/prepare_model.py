import signal
from typing import Any

from annotator.errors import Refused
from annotator.management.base import TagkinCommand


class Command(TagkinCommand):
    help = "Download and prepare the image-text model now, instead of on first use."
    uses_database = False

    def handle(self, *args: Any, **options: Any) -> None:
        from annotator.management.waiting import status_line
        from annotator.queries.tagger.encoder import is_wanted
        from annotator.services.tagger.encoder import prepare

        if not is_wanted():
            raise Refused("TAGKIN_ENCODER is off.")
        # However it is stopped, it gets to delete its part of the download.
        for number in (signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, signal.default_int_handler)
        with status_line() as show:
            outcome = prepare(lambda done, step: show(f"{step} ({done:.0%})"))
        self.say(outcome)
