from functools import partial
from typing import Any

from django.core.management import CommandParser

from annotator.management.commands._results import ResultsCommand
from annotator.queries.search.advice import advise
from annotator.queries.search.meaning import CANDIDATES
from annotator.queries.search.search import search


class Command(ResultsCommand):
    help = "Find photos by keyword, description or filter, best first."
    takes_query = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("query", nargs="+", metavar="QUERY")
        parser.add_argument("--more", action="store_true", help="include weaker matches")
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        limit, query = options["limit"], " ".join(options["query"])
        library = self.library(options)
        find = partial(search, library, weaker=options["more"], complete=limit > CANDIDATES // 2)
        results = find(query)
        advice = advise(query, results, find)
        if len(advice.chips) > 1:
            self.say("Read as: " + ", ".join(f"{one.label} ({one.kind})" for one in advice.chips))
        self.show(results, limit, options["json"])
        if not results.count:
            self.say("No photo matches." if library.slots_used else "The library is empty.")
        elif results.count > limit:
            total = f"{results.count:,}" if results.exact else f"more than {results.count:,}"
            self.say(f"These are the first {limit:,} of {total}; --limit shows more.")
        if advice.obstacle:
            self.say(advice.obstacle.message)
        if advice.correction:
            self.say(f"Did you mean: {advice.correction}")
