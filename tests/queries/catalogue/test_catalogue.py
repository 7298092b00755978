import random
import uuid

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.models import Library
from annotator.queries.catalogue.catalogue import catalogue_of
from annotator.queries.catalogue.postings import Postings
from annotator.queries.search.results import Order, Results
from annotator.services import undo
from annotator.services.keywords import tagging
from annotator.services.photos import albums, photo_edits, trash
from annotator.services.tagger import training
from tests.working import drain


def contents(catalogue):
    def rows(postings):
        return sorted(zip(postings.keys, postings.slots, postings.values, strict=True))

    return (
        [catalogue.columns[name].tobytes() for name in ("id", "state", "stars", "favourite")],
        [rows(postings) for postings in (catalogue.said, catalogue.folders, catalogue.albums)],
        {pk: entries.tobytes() for pk, entries in catalogue.predicted.items()},
        [
            {n: lines.text for n, lines in texts.blocks.items()}
            for texts in (catalogue.file_names, catalogue.captions)
        ],
        catalogue.folder_names.levels,
    )


def test_following_changes_equals_reading_afresh(library, owner, photos):
    chance, album = random.Random(1), albums.create(library, "Album")
    ids = [photos[name].pk for name in sorted(photos)]
    sea = library.keywords.get(name="sea").pk
    edits = [
        lambda some: tagging.tag(library, owner, some, [chance.choice("abc")]),
        lambda some: tagging.untag(library, owner, some, sea),
        lambda some: tagging.answer(library, owner, sea, rejected=some),
        lambda some: albums.add(album, owner, some),
        lambda some: trash.discard(library, owner, some[:1]),
        lambda some: photo_edits.set_details(library, owner, some, rating=2, title=str(some)),
    ]
    for step in range(30):
        change = chance.choice(edits)(chance.sample(ids, 3))
        if step % 4 == 0:
            undo.undo(library, owner, change.pk)
        if step % 10 == 0:
            training.request(library, "patsi")
            drain(library)
        library.refresh_from_db()
        followed = catalogue_of(library)

    Library.objects.update(incarnation=uuid.uuid4())
    library.refresh_from_db()
    assert catalogue_of(library) is not followed
    assert contents(catalogue_of(library)) == contents(followed)


rows = st.sets(st.tuples(st.integers(0, 5), st.integers(0, 7), st.just(0)))


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.sets(st.integers(0, 7)), rows), max_size=4))
def test_postings_behave_as_a_set_of_rows(steps):
    postings, expected = Postings(), set()
    for changed, offered in steps:
        new = [row for row in offered if row[1] in changed]
        postings = postings.replacing(np.isin(range(8), list(changed)), np.reshape(new, (-1, 3)))
        expected = {row for row in expected if row[1] not in changed} | set(new)
    for key in range(6):
        assert sorted(postings.slots_of(key)) == sorted(row[1] for row in expected if row[0] == key)


def test_a_page_of_a_long_list_is_the_start_of_its_full_order(library):
    chance = np.random.default_rng(0)
    catalogue = catalogue_of(library)
    catalogue.columns.update(id=np.arange(20_000), taken_seconds=chance.integers(-50, 50, 20_000))
    scores = chance.choice([0.1, 0.7, 1.5, 2], 20_000).astype(np.float32)
    results = Results(catalogue, np.arange(20_000), Order.RELEVANCE, scores)
    order = results.ids()
    assert (np.diff(scores[order]) <= 0).all()
    assert results._first(100, None).tolist() == order[:100]
    assert results._first(100, str(results._keys[order[9000]])).tolist() == order[9001:9101]
