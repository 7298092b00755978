"""Search from a face."""

import numpy as np

from annotator.errors import Refused
from annotator.learning.people.matching import LOWEST
from annotator.models import Library
from annotator.queries.people.listing import like_faces
from annotator.queries.people.roster import roster_of
from annotator.queries.search.results import Order, Results
from annotator.queries.search.search import search


def like_face(library: Library, face_id: int, query: str = "") -> Results:
    """The photos with a face that may be the same person's, likeliest first."""
    roster = roster_of(library)
    rows = roster.faces.rows_of([face_id])
    if not roster.faces["vectors"][rows].any():
        raise Refused("This face has not been analysed, so others cannot be compared with it.")
    cosines = like_faces(roster, rows)
    near = np.flatnonzero((cosines >= LOWEST) & roster.live)
    near = near[np.argsort(-cosines[near], kind="stable")]
    slots, firsts = np.unique(roster.faces["slot"][near], return_index=True)
    scores = cosines[near[firsts]].clip(0, 1)
    if query.strip():
        wanted = np.isin(slots, search(library, query, complete=True).slots)
        slots, scores = slots[wanted], scores[wanted]
    return Results(roster.catalogue, slots, Order.RELEVANCE, scores, is_likeness=True)
