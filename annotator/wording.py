"""When two spellings are the same word."""

import re
import unicodedata

# Control characters and lone surrogates, which neither database nor XML can hold.
UNSTORABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
# Chinese, Japanese and Thai have no spaces, so each of their characters is a token.
TOKEN = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]|\d+|[^\W\d_\u3040-\u9fff]+")
ACCENTS = re.compile(r"[\u0300-\u036f]")


def storable(text: str) -> str:
    return UNSTORABLE.sub("", text)


def tidy(text: str) -> str:
    """A name as typed, on one line and in composed Unicode."""
    return unicodedata.normalize("NFC", " ".join(storable(text).split()))


def fold(text: str) -> str:
    """The form in which keywords are compared: case, spacing and Unicode form are ignored."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", tidy(text)).casefold())


def tokens(text: str) -> str:
    """Words for matching in captions and names, each between spaces, without accents."""
    plain = ACCENTS.sub("", unicodedata.normalize("NFD", fold(text)))
    return f" {' '.join(TOKEN.findall(unicodedata.normalize('NFC', plain)))} "
