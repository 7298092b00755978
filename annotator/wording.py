"""When two spellings are the same word."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii

# Control characters and lone surrogates, which neither database nor XML can hold.
UNSTORABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
# Accents, and the vowel points that Hebrew and Arabic mostly leave out.
ACCENTS = r"\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u065f"
# The vowel signs of India's scripts are not letters to `re`, but belong to their words.
INDIC = r"\u0900-\u0963\u0971-\u0dff"
# Chinese, Japanese and Thai have no spaces, so each of their characters is a token.
UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
TOKEN = re.compile(rf"[{UNSPACED}]|\d+|(?:[^\W\d_{UNSPACED}]+|[{ACCENTS}{INDIC}])+")
# Other scripts are not transliterated, which would make unrelated words alike.
LATIN = re.compile(r"[\u00c0-\u02af\u1e00-\u1eff]+")
DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


def storable(text: str) -> str:
    return UNSTORABLE.sub("", text)


def tidy(text: str) -> str:
    """A name as typed, on one line and in composed Unicode."""
    return unicodedata.normalize("NFC", " ".join(storable(text).split()))


def fold(text: str) -> str:
    """Names that fold alike are the same name: case, spacing and Unicode form are ignored."""
    if text.isascii() and text.isprintable():
        return " ".join(text.lower().split())
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", tidy(text)).casefold())


def tokens(text: str) -> str:
    """The text's folded words, each between spaces."""
    return f" {' '.join(TOKEN.findall(fold(text)))} "


def unaccented(text: str) -> str:
    """Folded, and with Latin letters as a to z: for sorting, and for finding a name as typed."""
    bare = re.sub(f"[{ACCENTS}]", "", unicodedata.normalize("NFD", fold(text)))
    return LATIN.sub(lambda run: anyascii(run[0]).lower(), unicodedata.normalize("NFC", bare))


@lru_cache(maxsize=4096)
def spellings(folded: str) -> frozenset[str]:
    """How it is typed without its special letters. Texts that share a spelling find each other.

    "müller" has "muller" and "mueller". Those two do not find each other, or "poet" would find
    "pot".
    """
    if folded.isascii():
        return frozenset([folded])
    words = folded.split(" ")
    expanded = folded.translate(DIGRAPHS).split(" ")
    return frozenset(" ".join(map(unaccented, form)) for form in (words, expanded))
