from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotator.errors import Refused
from annotator.imaging.errors import Unreadable
from annotator.management.commands._results import ResultsCommand
from annotator.models import File
from annotator.models.paths import printable
from annotator.queries.search import similar
from annotator.queries.work.pending import outstanding


class Command(ResultsCommand):
    help = "Find photos like a picture, which may be in the library or not."
    default_limit = 20

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--by", choices=[by.value for by in similar.By], default="look")
        parser.add_argument("--among", default="", metavar="QUERY", help="only photos that match")
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        library, by, path = self.library(options), similar.By(options["by"]), options["file"]
        among, limit = options["among"], options["limit"]
        known = File.objects.filter(
            folder__in=library.folders.filter(path=str(path.parent.resolve())), name=path.name
        ).first()
        photo = known.photo if known else None
        try:
            status = path.stat()
            unchanged = known and (known.size, known.modified) == (
                status.st_size,
                status.st_mtime_ns / 1e9,
            )
            if photo and unchanged and outstanding(photo).is_analysed:
                described = None
            else:
                described = similar.describe_picture(path, [by.kind])[by.kind]
        except (OSError, Unreadable, Refused) as error:
            cause = f"{error.strerror}." if isinstance(error, OSError) else error
            raise Refused(f"{printable(str(path))}: {cause}") from error
        if described is None:
            assert photo is not None
            results = similar.like_photo(library, photo, by, among, limit)
        else:
            results = similar.like_features(library, described, by, among, limit, without=photo)
        self.show(results, limit, options["json"])
        if not results.count:
            self.say("There is no other analysed photo to compare it with.")
