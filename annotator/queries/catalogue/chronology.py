"""Each photo's place in time, as one number of 39 bits.

It counts seconds from the year 1, and hundredths in the years of digital cameras, for their bursts.
A month, a year and a decade each come just before their first day, so that they form a group.
"""

from django.db.models import BigIntegerField, Case, F, Value, When
from django.db.models.functions import Greatest, Least

YEAR_ONE = -62_135_596_800
# 1995 and 2105.
FINE_FROM, FINE_UNTIL = 788_918_400, 4_260_211_200


def _big(number: int) -> Value:
    return Value(number, BigIntegerField())


_seconds = F("taken_seconds")
_fine = Least(Greatest(_seconds, _big(FINE_FROM)), _big(FINE_UNTIL)) - _big(FINE_FROM)
_hundredths = Case(
    When(taken_seconds__range=(FINE_FROM, FINE_UNTIL - 1), then=F("taken_millisecond") / 10),
    default=0,
)
CHRONOLOGY = _seconds - _big(YEAR_ONE) + _fine * 99 + _hundredths - F("taken_precision")
