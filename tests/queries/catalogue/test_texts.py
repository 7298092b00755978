import importlib

import numpy as np
from django.db import connection
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.queries.catalogue.texts import FreeText
from annotator.wording import tokens

SLOTS = (0, 1, 2, 4095, 4096, 4097)
phrases = st.lists(st.sampled_from(["a", "b", "7", "東"]), max_size=3).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(st.lists(st.dictionaries(st.sampled_from(SLOTS), phrases), max_size=3), phrases.filter(bool))
def test_the_index_finds_what_a_scan_finds(edits, phrase):
    index, texts = FreeText(), {}
    for edit in edits:
        index, texts = index.replacing(edit, map(tokens, edit.values())), texts | edit
    expected = sorted(slot for slot, text in texts.items() if tokens(phrase) in tokens(text))
    assert np.flatnonzero(index.containing(phrase, max(SLOTS) + 1)).tolist() == expected


def test_the_migration_gives_stored_text_its_accents_back(library, photos):
    photo = photos["su0.jpg"]
    library.photos.filter(pk=photo.pk).update(title="Café", searchable=" su 0 jpg | cafe ")
    migration = importlib.import_module("annotator.migrations.0004_searchable_spelling")
    migration.respell(None, connection.schema_editor())
    photo.refresh_from_db()
    assert photo.searchable == " su 0 jpg | café "
    assert all(one.searchable == one.searchable_text() for one in library.photos.all())
