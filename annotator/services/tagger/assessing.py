"""How well a trained model does on photos that it was not shown."""

from dataclasses import replace
from typing import Any

import numpy as np

from annotator.arrays import Floats, Mask
from annotator.learning.base import GIVEN, Annotator
from annotator.learning.measures import average_precision, f_score, ratio
from annotator.models import Library
from annotator.queries.tagger import encoder
from annotator.queries.tagger.versions import Trained
from annotator.services.tagger import features
from annotator.services.tagger.examples import TrainingSet

MAX_COMPARED = 4000
Scores = dict[str, Any]


def _judged(training: TrainingSet, rows: Any) -> tuple[Mask, Mask]:
    """What is true of these examples, and where that is known at all."""
    examples = replace(training.examples, features={}).subset(rows)
    return examples.labels == GIVEN, examples.known


def _ranking(truth: Mask, known: Mask, scores: Floats) -> Floats:
    floor = scores.min(initial=0) - 1
    return np.asarray(average_precision(truth, np.where(known, scores, floor)), np.float32)


def _mean(values: Any) -> float | None:
    known = values[~np.isnan(values)]
    return round(float(known.mean()), 4) if len(known) else None


def assess(annotator: Annotator, training: TrainingSet) -> tuple[Scores, Scores]:
    """The overall scores, and those of each keyword."""
    truth, known = _judged(training, annotator.held_out_rows)
    chosen = annotator.choose(annotator.held_out_scores) & known
    right, present = (chosen & truth).sum(axis=0), truth.sum(axis=0)
    suggested, judged = chosen.sum(axis=0), known.sum(axis=0)
    # Without photos that lack a keyword, any order of them is perfect.
    unseen = np.where((present > 0) & (present < judged), 0, np.nan)
    columns = {
        "average_precision": _ranking(truth, known, annotator.held_out_scores) + unseen,
        "precision": np.where(suggested > 0, ratio(right, suggested), np.nan) + unseen,
        "recall": ratio(right, present) + unseen,
    }
    examples = (training.examples.labels == GIVEN).sum(axis=0)
    learnable, independent = annotator.learnable, annotator.independent
    by_keyword = {
        str(keyword_id): {
            "examples": int(examples[word]),
            "held_out": int(present[word]),
            "judged": int(judged[word]),
            "learnable": bool(learnable[word]),
            "independent": bool(independent[word]),
            **{name: _mean(values[word : word + 1]) for name, values in columns.items()},
        }
        for word, keyword_id in enumerate(training.keyword_ids)
    }
    # A keyword that was never suggested counts as precision 0, as in `tagkin evaluate`.
    precision, recall = _mean(ratio(right, suggested) + unseen), _mean(columns["recall"])
    overall = {
        "map": _mean(columns["average_precision"]),
        "precision": precision,
        "recall": recall,
        "f1": None if recall is None else round(float(f_score(precision, recall)), 4),
        "photos": len(truth),
        "sample": training.sampled,
    }
    return overall, by_keyword


def compare(library: Library, old: Trained, new: Annotator, training: TrainingSet) -> Scores:
    """Both models' mAP on the same photos and keywords, none of which either was shown."""
    _, ours, theirs = np.intersect1d(training.keyword_ids, old.keyword_ids, return_indices=True)
    slots = training.slots[new.held_out_rows]
    held_out = old.example_slots[old.annotator.held_out_rows]
    fair = np.flatnonzero(np.isin(slots, held_out) | ~np.isin(slots, old.example_slots))
    fair = fair[:: -(-len(fair) // MAX_COMPARED) or 1]
    can_run = encoder.is_ready() or not features.uses_encoder(old.annotator.needs)
    if not (len(ours) and len(fair) and can_run):
        return {}
    found, arrays = features.gather(library, slots[fair].tolist(), old.annotator.needs)
    fair = fair[np.isin(slots[fair], found)]
    truth, known = (table[:, ours] for table in _judged(training, new.held_out_rows[fair]))
    return {
        "previous_map": _mean(_ranking(truth, known, old.score(found, arrays)[:, theirs])),
        "comparable_map": _mean(_ranking(truth, known, new.held_out_scores[fair][:, ours])),
    }
