from datetime import datetime

import pytest

from crawler.errors import InputError
from crawler.operations.cron import read_cron


@pytest.mark.parametrize(
    ("expression", "zone", "start", "times"),
    [
        (
            " 30  3 * * MON ",
            "america/new york",
            "2027-01-01T00:00Z",
            ["01-04 08:30", "01-11 08:30"],
        ),
        ("@Daily", "utc", "2027-01-01T00:00Z", ["01-02 00:00", "01-03 00:00"]),
        # Berlin has 02:30 twice on 31 October, and not at all on 28 March.
        ("30 2 * * *", "Europe/Berlin", "2027-10-30T12:00Z", ["10-31 00:30", "11-01 01:30"]),
        ("30 2 * * *", "Europe/Berlin", "2027-03-27T12:00Z", ["03-28 01:00", "03-29 00:30"]),
        ("0 * * * *", "Europe/Berlin", "2027-10-30T23:30Z", ["10-31 00:00", "10-31 01:00"]),
    ],
)
def test_the_next_times_in_utc(expression, zone, start, times):
    cron = read_cron(expression, zone)
    first = cron.after(datetime.fromisoformat(start))
    assert [f"{time:%m-%d %H:%M}" for time in (first, cron.after(first))] == times


def test_a_run_in_the_repeated_hour_is_not_followed_by_a_time_in_the_past():
    second_two_o_clock = datetime.fromisoformat("2027-10-31T01:10Z")
    following = read_cron("30 2 * * *", "Europe/Berlin").after(second_two_o_clock)
    assert following == datetime.fromisoformat("2027-11-01T01:30Z")


@pytest.mark.parametrize(
    ("expression", "zone", "message"),
    [
        ("daily", "UTC", "not a cron expression"),
        ("* * * * * *", "UTC", "not a cron expression"),
        ("61 * * * *", "UTC", "Bad minute"),
        ("0 0 30 2 *", "UTC", "Bad day-of-month"),
        ("0 0 */31 2 1#5", "UTC", "names no time to come"),
        ("@daily", "Mars/Olympus", "no time zone"),
        ("@daily", "../UTC", "no time zone"),
    ],
)
def test_a_bad_expression_or_zone_is_explained(expression, zone, message):
    with pytest.raises(InputError, match=message):
        read_cron(expression, zone).after(datetime.fromisoformat("2027-01-01T00:00Z"))
