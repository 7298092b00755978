"""When a library's model is worth training again."""

from typing import Any

from annotator.learning.combined.background import SAMPLE
from annotator.models import Library
from annotator.queries.tagger import encoder
from annotator.queries.tagger.sample import sample_slots
from annotator.queries.work import pending

DEFAULT_METHOD = "combined"
# The best of the papers' methods stands in for the default until the encoder is there.
WITHOUT_ENCODER = "multipatsi-weighted"
LEAST_CHANGES, SHARE_OF_CHANGES = 25, 0.1
# A version has seen too little of the library once that has grown this many times, and by
# LEAST_GROWTH photos.
GROWTH, LEAST_GROWTH = 1.5, 25


def is_due(library: Library) -> bool:
    latest = library.versions.values_list("method", "statement_count", "scores").first()
    if latest is None:
        return library.unlearned > 0
    method, statements, scores = latest
    changed = library.unlearned >= max(LEAST_CHANGES, SHARE_OF_CHANGES * statements)
    return changed or is_outdated(library, method, scores)


def is_outdated(library: Library, method: str, scores: dict[str, Any]) -> bool:
    """Whether the same statements would now give a better version than this one."""
    if library.method != DEFAULT_METHOD and method != library.method:
        return False
    if library.method == DEFAULT_METHOD and method == WITHOUT_ENCODER and encoder.is_ready():
        return True
    if method == DEFAULT_METHOD and not encoder.is_ready():
        return False
    if "sample" not in scores:
        # It is from a release that did not look at the untagged photos.
        return True
    seen, most = scores["sample"], min(library.slots_used, SAMPLE)
    if method != DEFAULT_METHOD or most < GROWTH * seen + LEAST_GROWTH:
        return False
    # An import is left to end first, unless it is so large that the sample is already worth having.
    enough = max(
        GROWTH * seen + LEAST_GROWTH, 10 * seen + 1000 if pending.waiting(library).exists() else 0
    )
    return most >= enough and len(sample_slots(library)) >= enough
