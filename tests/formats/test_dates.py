from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreread.errors import ForereadError
from foreread.formats.dates import parse_date, publication_date, read_dates


@pytest.mark.parametrize(
    "text",
    [
        *[
            "2021-04-03",
            "2021.04.03",
            "2021/4/3",
            "20210403",
            "3.4.2021",
            "3 Apr 2021",
            "April 3, 2021",
            "3-Apr-21",
        ],
        *["2021-04-03T23:30:00.000-0800", "Sat, 03 Apr 2021 11:27:37 +0100", "44289", "1617451200"],
    ],
)
def test_spellings_of_one_day(text):
    assert parse_date(text) == date(2021, 4, 3)


@pytest.mark.parametrize("text", ["", "soon", "March", "2021-02-30", "0000-00-00", "13/13/2021"])
def test_what_is_no_date_is_never_today(text):
    assert parse_date(text) is None


@given(
    st.lists(st.dates(date(1970, 1, 1), date(2060, 1, 1))), st.sampled_from(["%d/%m/%Y", "%m/%d/%y %H:%M"])
)
def test_one_telling_date_settles_the_column(days, spelling):
    expected = {day.strftime(spelling): day for day in [*days, date(2020, 1, 31)]}
    assert read_dates(expected, "Added") == expected


@pytest.mark.parametrize(
    ("column", "message"),
    [(["03/04/2021"], "ambiguous: '03/04/2021'"), (["13/4/2021", "4/13/2021"], "mixes")],
)
def test_real_ambiguity_is_named(column, message):
    with pytest.raises(ForereadError, match=message):
        read_dates(column, "Added")


@pytest.mark.parametrize(
    ("text", "year", "published"),
    [
        ("2013-00-00 2013", 2013, None),
        ("2013-03-00 03/2013", 2013, date(2013, 3, 1)),
        ("2025///", 2025, None),
        ("20-22 Dec. 2024", 2024, date(2024, 12, 20)),
        ("Spring 1999", 1999, None),
        ("in press", None, None),
    ],
)
def test_publication_dates_keep_their_precision(text, year, published):
    assert publication_date(text) == (year, published)
