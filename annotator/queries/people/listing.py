"""What the People pages show: the named, the unnamed groups, and names that could be used."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from annotator.arrays import Floats, Rows
from annotator.learning.people import offers as offering
from annotator.learning.people.matching import closest
from annotator.models import Statement
from annotator.queries.catalogue.vocabulary import Word
from annotator.queries.people.face_table import NONE
from annotator.queries.people.roster import Roster, rows_by
from annotator.wording import fold

# Faces that are mostly this alike are one picture: a poster, a statue or a burst.
ONE_PICTURE = 0.85
SAMPLED_FOR_VARIETY, SAMPLED_FOR_LIKENESS = 8, 200
# The least cosine between two groups' mean faces at which they are offered for merging.
RESEMBLING = 0.3


@dataclass(frozen=True)
class Named:
    word: Word
    path: str
    photos: int
    suggested: int
    cover_id: int


@dataclass(frozen=True)
class Group:
    number: int
    size: int
    # The best faces first.
    face_ids: list[int]


@dataclass(frozen=True)
class Offer:
    word: Word
    group: Group
    photos: int


def best_first(roster: Roster, rows: Rows) -> Rows:
    """Clear and large faces make the covers."""
    faces = roster.faces
    return rows[np.argsort(-(faces["clear"][rows] + faces["width"][rows]), kind="stable")]


def named_people(roster: Roster) -> list[Named]:
    """Those on most photos first."""
    catalogue, vocabulary = roster.catalogue, roster.catalogue.vocabulary
    waiting = roster.suggested[roster.live & (roster.suggested != NONE)]
    suggested = np.bincount(waiting, minlength=max(roster.examples, default=0) + 1)
    found = []
    for pk, rows in roster.examples.items():
        if len(rows := rows[roster.live[rows]]):
            cover = int(roster.faces["id"][best_first(roster, rows[-200:])[0]])
            photos = int(catalogue.live[catalogue.given(pk)].sum())
            word = vocabulary.live[pk]
            found.append(Named(word, vocabulary.path(pk), photos, int(suggested[pk]), cover))
    return sorted(found, key=lambda one: (-one.photos - one.suggested, fold(one.path)))


def faces_of(roster: Roster, keyword_id: int) -> tuple[Rows, Rows]:
    """A person's named faces, best first, and their suggested ones, likeliest first."""
    named = np.flatnonzero((roster.named == keyword_id) & roster.live)
    suggested = np.flatnonzero((roster.suggested == keyword_id) & roster.live)
    order = np.argsort(-roster.faces["confidence"][suggested], kind="stable")
    return best_first(roster, named), suggested[order]


def members(roster: Roster, number: int) -> Rows:
    """The group's faces that still need a name, best first."""
    return best_first(roster, np.flatnonzero((roster.faces["group"] == number) & roster.unknown))


def _group(roster: Roster, number: int, rows: Rows, shown: int = 4) -> Group:
    return Group(number, len(rows), roster.faces["id"][best_first(roster, rows)[:shown]].tolist())


def unnamed_groups(roster: Roster, ignored: bool = False) -> Iterator[Group]:
    """Largest first. A stranger stays ignored as their group grows."""
    faces = roster.faces
    groups = np.where(roster.unknown, faces["group"], NONE)
    is_ignored = np.isin(groups, faces["group"][faces["ignored"] & roster.unknown])
    rows = np.flatnonzero((groups != NONE) & (is_ignored == ignored))
    sizes = np.bincount(groups[rows])
    rows = rows[sizes[groups[rows]] > (0 if ignored else 1)]
    rows = rows[np.argsort(groups[rows], kind="stable")]
    numbers, starts = np.unique(groups[rows], return_index=True)
    for at in np.argsort(-sizes[numbers], kind="stable").tolist():
        some = rows[starts[at] : starts[at] + sizes[numbers[at]]]
        if ignored or faces["placed"][some].any() or _varies(roster, some):
            yield _group(roster, int(numbers[at]), some)


def _varies(roster: Roster, rows: Rows) -> bool:
    clear = rows[roster.faces["clear"][rows]]
    sample = clear[:: -(-len(clear) // SAMPLED_FOR_VARIETY) or 1]
    vectors = roster.faces["vectors"][sample].astype(np.float32)
    cosines = (vectors @ vectors.T)[np.triu_indices(len(vectors), 1)]
    return bool(len(cosines) and np.median(cosines) < ONE_PICTURE)


def like_faces(roster: Roster, rows: Rows) -> Floats:
    """By row, each face's cosine to the mean of these."""
    vectors = roster.faces["vectors"]
    mean = vectors[rows[:SAMPLED_FOR_LIKENESS]].astype(np.float32).sum(axis=0)
    return closest(vectors, mean[None] / (np.linalg.norm(mean) or 1))


def resembling_groups(roster: Roster, number: int, count: int = 6) -> list[Group]:
    """Other groups that may be the same person, likeliest first."""
    faces = roster.faces
    groups = np.where(roster.unknown & faces["clear"] & ~faces["ignored"], faces["group"], NONE)
    rows = np.flatnonzero((groups != NONE) & (groups != number))
    cosines = like_faces(roster, members(roster, number))[rows]
    means = np.bincount(groups[rows], cosines) / np.bincount(groups[rows]).clip(1)
    likeliest = [int(one) for one in np.argsort(-means)[:count] if means[one] >= RESEMBLING]
    return [_group(roster, other, members(roster, other)) for other in likeliest]


def offers(roster: Roster) -> list[Offer]:
    """Keywords without a face yet, each with the group that it seems to name."""
    catalogue, faces = roster.catalogue, roster.faces
    said, live = catalogue.said, catalogue.vocabulary.live
    is_given = np.isin(said.values, Statement.POSITIVE)
    rows = np.flatnonzero(roster.unknown & (faces["group"] != NONE) & ~faces["ignored"])
    rows = rows[np.bincount(faces["group"][rows])[faces["group"][rows]] >= offering.LEAST_PHOTOS]
    tags = np.column_stack([said.slots[is_given], said.keys[is_given]]).astype(np.int64)
    shown = np.column_stack([faces["slot"][rows], faces["group"][rows]])
    # A keyword's photos without any face say nothing against it.
    tags = tags[catalogue.mask(faces["slot"][roster.live])[tags[:, 0]]]
    in_group = dict(rows_by(np.where(np.isin(np.arange(len(faces)), rows), faces["group"], NONE)))
    found = []
    for offer in offering.offers(tags, shown, catalogue.size):
        declined = faces["group"][roster.denied.get(offer.keyword, np.empty(0, np.intp))]
        if (
            offer.keyword in live
            and offer.keyword not in roster.examples
            and offer.group not in declined
        ):
            group = _group(roster, offer.group, in_group[offer.group])
            found.append(Offer(live[offer.keyword], group, offer.photos))
    return found
