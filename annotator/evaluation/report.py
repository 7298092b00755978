"""The evaluation as one HTML page that needs no other file."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files

import numpy as np

from annotator.evaluation import sheets
from annotator.evaluation.plots import heat_map, line_chart
from annotator.evaluation.sheets import Results, Sheet
from annotator.evaluation.trials import Trial
from annotator.imaging.renditions import preview
from annotator.imaging.sandbox import isolated
from annotator.wording import storable

SAMPLES = 12
SAMPLE_EDGE = 400
GAIN = "Gain over the prior, %"


def tag(name: str, content: str) -> str:
    return f"<{name}>{escape(content)}</{name}>"


def group(style: str, parts: Iterable[str]) -> str:
    return f'<div class="{style}">{"".join(parts)}</div>'


def table(sheet: Sheet) -> str:
    lines = [("th", sheet.columns), *(("td", row) for row in sheet.rows)]
    rows = (f"<tr>{''.join(tag(name, cell) for cell in cells)}</tr>" for name, cells in lines)
    return group("sheet", ["<table>", tag("caption", sheet.title), *rows, "</table>"])


def samples(trial: Trial) -> Iterator[str]:
    """Test photos at even steps through the table, so that they are not picked to flatter."""
    corpus, truth = trial.corpus, trial.corpus.truth
    for photo in np.unique(np.linspace(0, len(truth) - 1, SAMPLES).astype(int)):
        path = corpus.rows[corpus.training_photos + photo].path
        picture = b64encode(isolated(preview, path.read_bytes(), SAMPLE_EDGE)).decode()
        given = ", ".join(corpus.words[word] for word in np.flatnonzero(truth[photo]).tolist())
        predicted = ", ".join(
            tag("b" if truth[photo, word] else "span", corpus.words[word])
            for word in np.argsort(-trial.scores[photo], kind="stable")
            if trial.chosen[photo, word]
        )
        yield (
            f'<figure><img alt="{escape(path.name)}" src="data:image/jpeg;base64,{picture}">'
            f"<dl><dt>True</dt>{tag('dd', given)}"
            f"<dt>Predicted</dt><dd>{predicted or 'nothing'}</dd></dl></figure>"
        )


def experiments(results: Results) -> Iterator[str]:
    by_method: dict[bool, list[tuple[str, Results]]] = {True: [], False: []}
    for heading, variants in results["experiments"].items():
        by_method[heading.startswith("DIMATEX")].append((heading, variants))
    yield tag("h2", "The DIMATEX paper's experiments")
    yield tag("p", f"{GAIN}, on the test photos.")
    charts = [
        line_chart(
            heading, {name: one["gain"] for name, one in variants.items()}, "LAB E1" in variants
        )
        for heading, variants in by_method[True]
    ]
    yield group("plots", charts)
    yield from (table(sheets.experiment_sheet(*one)) for one in by_method[True])
    yield tag("h2", "The PATSI slides' experiments")
    yield tag("p", "Feature set 3 over (k, t), by leave-one-out on the training photos.")
    surface = results["surface"]
    maps = [
        heat_map(name.title(), surface["k"], surface["t"], surface[name])
        for name in ("precision", "recall", "f1")
    ]
    yield group("plots", maps)
    yield from (table(sheets.experiment_sheet(*one)) for one in by_method[False])


def report_page(name: str, results: Results, trial: Trial) -> str:
    method = results["method"]
    title = f"Tagkin: {method} on {name}"
    scores = {method: results["normalised_score"], "word frequency": results["prior_score"]}
    charts = [line_chart(GAIN, {method: results["gain"]}), line_chart("Normalised score", scores)]
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        tag("title", title),
        f"<style>{files(__package__).joinpath('report.css').read_text('utf-8')}</style>",
        tag("h1", title),
        *(tag("p", line) for line in sheets.headline(results)),
        table(sheets.score_sheet(results)),
        group("plots", charts),
        table(sheets.gain_sheet(results)),
        tag("h2", "Sample test photos"),
        tag("p", "Predicted words that are right are bold."),
        group("photos", samples(trial)),
        *experiments(results),
        tag("h2", "Words"),
        table(sheets.word_sheet(results)),
        "</html>",
    ]
    return storable("\n".join(parts))
