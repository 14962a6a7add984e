import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoopbook.data import load_files, values
from hoopbook.errors import DataError


@given(st.integers(0, 65), st.integers(0, 59))
def test_every_way_to_write_minutes(whole, seconds):
    exact = whole + seconds / 60
    clock = f"{whole}:{seconds:02d}"
    forms = [
        str(exact),
        clock,
        f"{clock}:00",
        f"{whole}.000000:{seconds}",
        f"PT{whole}M{seconds}.00S",
    ]
    assert [values.minutes(form) for form in forms] == pytest.approx([exact] * len(forms))


@pytest.mark.parametrize(
    ("cells", "minutes"),
    [(["0:34:12", "0:34:00"], [34.2, 34]), (["36:24:00", "0:30:00", "34"], [36.4, 0.5, 34])],
)
def test_the_column_settles_whether_a_clock_has_hours(write, cells, minutes):
    games = load_files(write("pts,min\n" + "".join(f"1,{cell}\n" for cell in cells))).games
    assert games["minutes"].tolist() == pytest.approx(minutes)


@given(
    st.dates(datetime.date(1970, 1, 1), datetime.date(2060, 1, 1)),
    st.sampled_from(
        ["%F", "%Y%m%d", "%Y/%m/%d", "%b %d, %Y", "%a, %d %B %Y", "%m/%d/%y", "%FT23:30-08:00"]
    ),
)
def test_every_way_to_write_a_date(day, form):
    assert values.date(day.strftime(form)).date() == day


@pytest.mark.parametrize("text", ["Oct 3", "2024", "2024-11", "today", "31/31/2024", "7"])
def test_part_of_a_date_is_no_date(text):
    with pytest.raises(ValueError, match="not a date"):
        values.date(text)


def test_day_and_month_are_settled_by_other_dates_or_refused(write):
    def months(*dates):
        path = write("pts,date\n" + "".join(f"1,{date}\n" for date in dates))
        return load_files(path).games["date"].dt.month.tolist()

    assert months("03/04/2024", "13/04/2024") == [4, 4]
    assert months("03/04/2024", "03/13/2024") == [3, 3]
    with pytest.raises(DataError, match=r"row 2.*day first or month first"):
        months("03/04/2024", "05/04/2024")
