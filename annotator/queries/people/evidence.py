"""The faces behind a person's suggestions, for review and for "Why?"."""

from dataclasses import dataclass

import numpy as np

from annotator.arrays import Mask, Rows
from annotator.learning.people import matching
from annotator.queries.people.listing import faces_of
from annotator.queries.people.roster import Roster

# From here on, the face is taken for the person once its photo has their keyword.
WORTH_ASKING = matching.MATCH + matching.UNCLEAR - matching.ON_TAGGED + 0.03


@dataclass(frozen=True)
class Match:
    # The face that is, or is most like, the person.
    face_id: int
    # The named faces closest to it, each with its photo's slot and its cosine.
    examples: list[tuple[int, int, float]]


def to_ask(roster: Roster, keyword_id: int, unasked: Mask, count: int) -> Rows:
    """One face a photo: the suggested ones, then those that just fell short."""
    named, suggested = faces_of(roster, keyword_id)
    slots, vectors = roster.faces["slot"], roster.faces["vectors"]
    rows = suggested[unasked[slots[suggested]]]
    if len(rows) < count:
        cosines = matching.closest(vectors, matching.spread_out(vectors[named[:1000]]))
        cosines[roster.denied.get(keyword_id, [])] = -1
        near = np.flatnonzero((cosines >= WORTH_ASKING) & roster.unknown & ~roster.faces["ignored"])
        near = near[unasked[slots[near]]]
        rows = np.concatenate([rows, near[np.argsort(-cosines[near], kind="stable")]])
    firsts = np.sort(np.unique(slots[rows], return_index=True)[1])
    return np.asarray(rows[firsts[:count]])


def match_on(roster: Roster, keyword_id: int, slot: int, count: int) -> Match | None:
    """None if no face was found in the photo."""
    faces = roster.faces
    here, named = np.flatnonzero(faces["slot"] == slot), faces_of(roster, keyword_id)[0]
    if not len(here):
        return None
    named = named[faces["slot"][named] != slot]
    cosines = faces["vectors"][here].astype(np.float32) @ faces["vectors"][named].T
    is_theirs = np.maximum(roster.named, roster.suggested)[here] == keyword_id
    best = int((2 * is_theirs + cosines.max(axis=1, initial=-1)).argmax())
    closest = np.argsort(-cosines[best], kind="stable")[:count]
    columns = (faces["id"][named[closest]], faces["slot"][named[closest]], cosines[best, closest])
    examples = list(zip(*(one.tolist() for one in columns), strict=True))
    return Match(int(faces["id"][here[best]]), examples)
