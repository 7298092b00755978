"""How `search` and `similar` print their results."""

from django.core.management import CommandParser

from annotator.management.base import TagkinCommand, positive
from annotator.models.paths import printable
from annotator.queries.photos import files_of
from annotator.queries.search.results import Results

PAGE = 2000


class ResultsCommand(TagkinCommand):
    default_limit = 50

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--limit", type=positive, default=self.default_limit, metavar="N")
        parser.add_argument("--json", action="store_true", help="one object a line")

    def show(self, results: Results, limit: int, as_json: bool) -> None:
        for note in results.notes:
            self.say(note)
        cursor = None
        for start in range(0, min(limit, results.count), PAGE):
            page = results.page(cursor, min(PAGE, limit - start))
            cursor, files = page.next_cursor, files_of([hit.photo.pk for hit in page.hits])
            for hit in page.hits:
                path = next((file.path for file in files[hit.photo.pk]), None)
                if as_json:
                    found = {"id": hit.photo.pk, "path": path, "score": hit.score}
                    moment = {} if hit.moment is None else {"moment": hit.moment}
                    self.write_json([{**found, "match": hit.match or None, **moment}])
                else:
                    self.stdout.write(f"{hit.score:.2f}  {hit.match:9}  {printable(path or '')}")
