import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.models import PhotoText
from annotator.queries.catalogue.photo_texts import Block, PhotoTexts

phrases = st.lists(st.sampled_from(["ab", "b", "7", "京"]), min_size=1, max_size=6).map(" ".join)


def holding(*texts):
    return PhotoTexts({0: Block.of(dict(enumerate(map(PhotoText.words_of, texts))))})


@settings(derandomize=True, deadline=None)
@given(st.lists(phrases, min_size=1, max_size=5), phrases)
def test_a_phrase_is_found_where_its_words_stand_in_a_row(texts, phrase):
    found = holding(*texts).containing(phrase, len(texts))
    assert found.tolist() == [f" {phrase} " in f" {text} " for text in texts]


def test_case_accents_punctuation_and_line_breaks_do_not_matter():
    texts = holding("BÄCKEREI\nMüller", "Backerei Muller", "Total: 14.25")
    for phrase, slots in {
        "bäckerei müller": [0, 1],
        "muller": [0, 1],
        "baeckerei mueller": [0],
        "total 14,25": [2],
        "muller baeckerei": [],
        "?!": [],
    }.items():
        assert np.flatnonzero(texts.containing(phrase, 3)).tolist() == slots, phrase
