"""`tagkin evaluate`: trains on part of a labelled table, and scores the rest."""

import json
import math
import os
import sys
from argparse import ArgumentParser
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from annotator.evaluation.corpus import corpus_of
from annotator.evaluation.features import FeatureSource
from annotator.evaluation.sheets import as_text
from annotator.evaluation.trials import Trial
from annotator.learning import methods
from annotator.tables import add_encoding_option, read_table


def method_options() -> dict[str, list[tuple[str, methods.Option]]]:
    """Each option's name, with the methods that take it."""
    takers: dict[str, list[tuple[str, methods.Option]]] = {}
    for method in methods.METHODS:
        for option in methods.options(method):
            takers.setdefault(option.name, []).append((method, option))
    return takers


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("table", help="CSV or TSV with the columns path, keywords and, if you like, split.")
    add("--method", choices=methods.METHODS, default="combined", help="Default: combined.")
    add("--json", action="store_true", help="Print one JSON object.")
    add("--report", metavar="FILE.html", help="Write a page with plots and the experiments.")
    add(
        "--experiments",
        nargs="?",
        choices=("fast", "all"),
        const="fast",
        help="Also run the papers' experiments; all adds the slow normalized cuts.",
    )
    add(
        "--best", nargs="+", type=int, default=[20, 60], metavar="N", help="Score the best N words."
    )
    add("--seed", type=int, default=0, help="For the 70/30 split of a table without one.")
    add_encoding_option(parser)
    group = parser.add_argument_group("options of the methods")
    for name, takers in method_options().items():
        option = takers[-1][1]
        choices = f" {'Any' if option.many else 'One'} of: {', '.join(option.choices)}."
        default = ",".join(option.default) if option.many else option.default
        help = (
            f"{option.help}{choices if option.choices else ''} Default: {default}. "
            f"For {', '.join(method for method, _ in takers)}."
        )
        group.add_argument(f"--{name.replace('_', '-')}", help=help.replace("%", "%%"))


def notify(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class ProgressLines:
    """Prints each step when it starts, and again after each further tenth."""

    def __init__(self) -> None:
        self.shown = ("", -1)

    def __call__(self, fraction: float, step: str) -> None:
        if (step, int(fraction * 10)) != self.shown:
            self.shown = (step, int(fraction * 10))
            notify(f"{step}: {fraction:.0%}")


def check_report_path(report: Path) -> None:
    """Before the work, which may take minutes."""
    if report.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"The report's name must end in .html: {report}")
    if report.is_dir() or not os.access(report if report.exists() else report.parent, os.W_OK):
        raise ValueError(f"The report cannot be written to {report}: check the folder.")


def run(options: Mapping[str, Any], cache: Path, encoder_source: str) -> None:
    """Prints the results. A mistake in the options or the table raises a ValueError."""
    method, table = options["method"], Path(options["table"])
    annotator = methods.create(method, {name: options.get(name) for name in method_options()})
    report = Path(options["report"]) if options["report"] else None
    if report:
        check_report_path(report)
    if min(options["best"]) < 1:
        raise ValueError("--best takes numbers of words, from 1 up.")
    corpus = corpus_of(read_table(table, options["encoding"]), options["seed"], notify)
    source = FeatureSource(cache, encoder_source, ProgressLines())
    texts, rows = None, corpus.rows
    if method == "combined":
        rows = [*rows, *corpus.untagged]
        texts = source.keyword_embeddings(corpus.words[: corpus.training_words])
    features = source.features(rows, annotator.needs)
    trial = Trial(corpus, annotator, features, texts, source.progress)
    results = {
        "method": method,
        # JSON has no infinity, which Minkowski's p may be.
        "settings": {
            k: "inf" if v == math.inf else v for k, v in asdict(annotator.settings).items()
        },
        "train": corpus.training_photos,
        "test": len(corpus.truth),
        "vocabulary": len(corpus.words),
        **trial.summary,
        "best": {count: trial.best_words(count) for count in options["best"]},
        "words": trial.per_word(),
    }
    if report or options["experiments"]:
        from annotator.evaluation.experiments import run_experiments

        results |= run_experiments(corpus, source, with_cuts=options["experiments"] == "all")
    print(json.dumps(results, allow_nan=False) if options["json"] else as_text(results))
    if report:
        from annotator.evaluation.report import report_page

        try:
            report.write_text(report_page(table.name, results, trial), encoding="utf-8")
        except OSError as error:
            raise ValueError(f"The report was not written: {error}") from error
        notify(f"Wrote {report}")
