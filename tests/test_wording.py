import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.wording import fold, spellings, tokens


def alike(one, other):
    return not spellings(tokens(one)).isdisjoint(spellings(tokens(other)))


@pytest.mark.parametrize(
    "stored, typed",
    [
        ("Görlitz", "gorlitz"),
        ("Müller", "MUELLER"),
        ("Mueller", "Müller"),
        ("Tromsø", "tromso"),
        ("Tromsø", "Tromsoe"),
        ("Włocławek", "Wloclawek"),
        ("Gießen", "giessen"),
        ("Århus", "Aarhus"),
        ("Þórsmörk", "thorsmork"),
        ("İstanbul", "istanbul"),
        ("Diyarbakır", "DIYARBAKIR"),
        ("Đà Nẵng", "da nang"),
        ("Œuvre", "oeuvre"),
        ("Αθήνα", "ΑΘΗΝΑ"),
        ("ёлка", "Елка"),
        ("שָׁלוֹם", "שלום"),
    ],
)
def test_spellings_that_find_each_other(stored, typed):
    assert alike(stored, typed)


@pytest.mark.parametrize(
    "one, other",
    [("poet", "pot"), ("Mueller", "Muller"), ("мост", "most"), ("橋", "喬"), ("दिन", "दान")],
)
def test_other_words_stay_apart(one, other):
    assert not alike(one, other)


def test_accents_still_make_another_name():
    assert fold("schön") != fold("schon") and fold("Schön") == fold("scho\u0308n")


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.text())
def test_any_text_has_tokens_without_the_marks_that_part_them(text):
    assert not set(tokens(text)) & set("|¶\n") and alike(text, text)
