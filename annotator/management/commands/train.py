from typing import Any

from django.core.management import CommandParser

from annotator.errors import Refused
from annotator.learning.methods import METHODS
from annotator.management.base import TagkinCommand
from annotator.models import Job


class Command(TagkinCommand):
    help = "Retrain, and wait until the library is re-tagged."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--method", choices=list(METHODS), help="by default, the library's")
        parser.add_argument(
            "--set", action="append", default=[], metavar="OPTION=VALUE", help="as for evaluate"
        )
        parser.add_argument(
            "--if-better",
            action="store_true",
            help="keep the active model if the new one scores worse",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        from annotator.management import waiting
        from annotator.queries.work.backlog import Backlog
        from annotator.services.tagger import training

        pairs = [setting.partition("=") for setting in options["set"]]
        chosen = {name.replace("-", "_"): value for name, _, value in pairs}
        library = self.library(options)
        job = training.request(library, options["method"], chosen, options["if_better"])

        def is_done(progress: Backlog) -> bool:
            left = progress.blocks_to_retag or (
                progress.keywords_to_teach and not progress.photos_left
            )
            return job not in progress.jobs and not left

        with waiting.workers() as workers:
            waiting.wait(library, workers, is_done)
        job.refresh_from_db()
        failed = library.jobs.filter(
            kind=Job.Kind.RETAG, id__gt=job.pk, state=Job.State.FAILED
        ).first()
        if failed or job.state != Job.State.DONE:
            raise Refused((failed or job).message)
        self.say(job.message)
