from zlib import crc32

import numpy as np
from django.db import models

from annotator.wording import spellings, tokens

WORD_HASH = np.dtype("<u4")
# Follows each text, so that no phrase runs on into the next. No word has this hash.
END = 0


def word_hashes(text: str) -> list[list[int]]:
    """For each way to spell the text without special letters, a number for each of its words."""
    # Whole pages would fill the cache of `spellings`.
    forms = sorted(spellings.__wrapped__(tokens(text)))
    return [[crc32(word.encode()) or END + 1 for word in form.split()] for form in forms]


class PhotoText(models.Model):
    """What was read in a picture. A photo without text has no row.

    It changes under the revision of its photo.
    """

    library = models.ForeignKey("Library", models.CASCADE, related_name="+")
    photo = models.OneToOneField("Photo", models.CASCADE, related_name="+")
    # The photo's, repeated so that the catalogue is first read from this table alone.
    slot = models.IntegerField()
    # An array of WORD_HASH, which is all that searching needs.
    words = models.BinaryField()
    text = models.TextField()

    @staticmethod
    def words_of(text: str) -> bytes:
        hashes = [one for form in word_hashes(text) for one in (*form, END)]
        return np.array(hashes, WORD_HASH).tobytes()
