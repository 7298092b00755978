from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.metadata.moments import Moment, Precision, moment
from annotator.metadata.name_dates import date_in_name
from annotator.metadata.typed_dates import NoDate, typed_date

seeded = settings(derandomize=True, max_examples=150, deadline=None)


def shown(read):
    return read and read.isoformat()


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("2016:04:09 24:12:40", "2016-04-09T00:12:40"),
        ("1974:00:00 00:00:00", "1974"),
        ("1974:08:00 00:00:00", "1974-08"),
        ("1974-08", "1974-08"),
        ("1974", "1974"),
        ("1970", "1970"),
        ("1974:08:17   :  :  ", "1974-08-17"),
        ("0000:00:00 00:00:00", None),
        ("1970:01:01 00:00:00", None),
        ("1974-13", None),
    ],
)
def test_a_field_says_as_much_as_it_knows(text, meant):
    assert shown(moment(text)) == meant


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("IMG-20190602-WA0012.jpg", "2019-06-02"),
        ("VID_20190602_081502.mp4", "2019-06-02T08:15:02"),
        ("IMG20190602081502.jpg", "2019-06-02T08:15:02"),
        ("Screenshot_2019-06-02-08-15-02-123_com.app.png", "2019-06-02T08:15:02"),
        ("Screenshot 2019-06-02 at 8.15.02\u202fPM.png", "2019-06-02T20:15:02"),
        ("Bildschirmfoto 2019-06-02 um 08.15.02.png", "2019-06-02T08:15:02"),
        ("WhatsApp Image 2019-06-02 at 12.15.02 AM (1).jpeg", "2019-06-02T00:15:02"),
        ("signal-2019-06-02-081502.jpg", "2019-06-02T08:15:02"),
        ("photo_7@22-06-2019_08-15-02.jpg", "2019-06-22T08:15:02"),
        ("FB_IMG_1559463302000.jpg", "2019-06-02T08:15:02"),
        ("1931-05-04 wedding 003.tif", "1931-05-04"),
        ("Taufe 04.05.1931.jpg", "1931-05-04"),
        ("2019-06-02 0153.jpg", "2019-06-02"),
        ("04-05-1931.jpg", None),
        ("IMG_2019.jpg", None),
        ("20190602123_ab12cd_o.jpg", None),
        ("3fa20190602c4e5f6a7b8c9d0e1f2a3b.jpg", None),
        ("IMG_20991231.jpg", None),
        ("scan20190231.jpg", None),
    ],
)
def test_dates_in_names(name, meant):
    assert shown(date_in_name(name)) == meant


def test_a_name_in_utc_becomes_local_where_the_place_is_known():
    read = date_in_name("PXL_20210704_023000123.jpg", (40.7, -74.0))
    assert (shown(read), read.offset) == ("2021-07-03T22:30:00", -240)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("ca. 1950", "about 1950"),
        ("1950?", "about 1950"),
        ("the 1950's", "1950s"),
        ("8/1974", "August 1974"),
        ("Aug. 1974", "August 1974"),
        ("3.5.1962", "3 May 1962"),
        ("5/23/1962", "23 May 1962"),
        ("May 3rd, 1962", "3 May 1962"),
        ("3. Mai 1962", "3 May 1962"),
        ("3 de mayo de 1962", "3 May 1962"),
        ("1er août 1962", "1 August 1962"),
        ("Thursday, May 3, 1962", "3 May 1962"),
        ("3.V.1962", "3 May 1962"),
        ("1962年5月3日", "3 May 1962"),
        ("19620503", "3 May 1962"),
        ("1962:05:03 14:00:00+02:00", "3 May 1962"),
        ("[c1950]", "about 1950"),
        ("Summer 1962", "1962"),
        ("early 1950s", "1950s"),
        ("1950er Jahre", "1950s"),
        ("195?", "1950s"),
        ("1950–1959", "1950s"),
        ("1950-09", "September 1950"),
        ("1950-9", "September 1950"),
        ("１９６２-０５-０３", "3 May 1962"),
    ],
)
def test_typed_dates(typed, meant):
    assert str(typed_date(typed)) == meant


@pytest.mark.parametrize(
    "typed",
    [
        "1950-1955",
        "1950/51",
        "May 12",
        "3.5.62",
        "22769",
        "3/5/1962",
        "31 February 1962",
        "62",
        "1962 14:30",
        "0.5.1962",
        "May",
        "",
        "9999",
    ],
)
def test_what_is_ambiguous_or_no_date_is_refused(typed):
    with pytest.raises(NoDate):
        typed_date(typed)


@seeded
@given(st.datetimes(datetime(1971, 1, 1), datetime(2100, 1, 1)), st.sampled_from(Precision))
def test_a_date_as_shown_can_be_typed(clock, precision):
    year = clock.year - clock.year % 10 * (precision == Precision.DECADE)
    start = Moment(clock.replace(year, day=min(clock.day, 28)), None, precision)
    text = f"{start} {clock:%H:%M:%S}" if start.has_time else str(start)
    read = typed_date(text)
    assert (read.precision, read.isoformat()) == (precision, start.isoformat())
    assert read.clock < read.end and moment(read.isoformat()).clock == read.clock


@seeded
@given(st.text("0123456789-_.:/ TZ+apm~s", max_size=30))
def test_no_text_breaks_a_parser(text):
    for read in (moment(text), date_in_name(text)):
        assert read is None or 1000 <= read.clock.year <= 2200
    try:
        assert typed_date(text).clock.year >= 1000
    except NoDate as error:
        assert "Write" in str(error)
