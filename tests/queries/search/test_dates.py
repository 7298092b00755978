from datetime import UTC, date, datetime

import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.queries.search.dates import DAYS, period_of

PIECES = "2019 0 00 31 99 2019-00 0/0/2019 2019-02-30 1990s may of to from since last winter ,"
seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)


def days(text):
    return DAYS[period_of(text.split()).days].tolist()


@seeded
@given(
    st.dates(date(1900, 1, 1), date(2025, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%d %B %Y", "%b %d, %Y", "%Y年%m月%d日"]),
)
def test_a_written_day_is_read_back(day, form):
    assert days(day.strftime(form)) == [day]


@seeded
@given(
    st.lists(
        st.sampled_from(PIECES.split()),
        min_size=1,
        max_size=5,
    )
)
def test_any_words_are_a_period_with_days_or_none(words):
    period = period_of(words)
    assert period is None or period.days.any()


@pytest.mark.parametrize(
    "text", ["30 February", "2019-13", "1024", "9999", "mar", "3 2019", "of May"]
)
def test_what_is_no_date(text):
    assert period_of(text.split()) is None


@pytest.mark.parametrize(
    "text, first, last",
    [
        ("yesterday", "2024-03-09", "2024-03-09"),
        ("last year", "2023-01-01", "2023-12-31"),
        ("année dernière", "2023-01-01", "2023-12-31"),
        ("letzten Monat", "2024-02-01", "2024-02-29"),
        ("last summer", "2023-06-01", "2023-08-31"),
        ("last winter", "2023-12-01", "2024-02-29"),
        ("last March", "2023-03-01", "2023-03-31"),
        ("this spring", "2024-03-01", "2024-05-31"),
    ],
)
def test_dates_that_count_from_today(text, first, last, monkeypatch):
    monkeypatch.setattr(timezone, "now", lambda: datetime(2024, 3, 10, tzinfo=UTC))
    assert (str(days(text)[0]), str(days(text)[-1])) == (first, last)
