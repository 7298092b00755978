import signal
from typing import Any

from annotator.errors import Refused
from annotator.management.base import TagkinCommand


class Command(TagkinCommand):
    help = "Download and prepare the models now, instead of on first use."
    uses_database = False

    def handle(self, *args: Any, **options: Any) -> None:
        from annotator.management.waiting import status_line
        from annotator.models import Job
        from annotator.services.work.model_jobs import MODELS

        wanted = {kind: prepare for kind, (model, prepare) in MODELS.items() if model.is_wanted()}
        if not wanted:
            raise Refused("TAGKIN_ENCODER and TAGKIN_FACES are off.")
        # However it is stopped, it gets to delete its part of the download.
        for number in (signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, signal.default_int_handler)
        for kind, prepare in wanted.items():
            try:
                with status_line() as show:
                    outcome = prepare(lambda done, step: show(f"{step} ({done:.0%})"))
            except Refused as error:
                if kind == Job.Kind.ENCODER:
                    raise
                outcome = f"{kind.label}: {error} Everything else works without them."
            self.say(outcome)
