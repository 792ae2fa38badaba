import pytest

from crawler.errors import InputError
from crawler.settings import Settings


def test_a_flag_wins_over_a_variable_and_that_over_the_default(monkeypatch):
    monkeypatch.setenv("FORMSCOUT_DELAY", "3")
    monkeypatch.setenv("FORMSCOUT_MAX_PAGES", "7")
    settings = Settings.load(delay=0, max_pages=None)
    assert (settings.delay, settings.max_pages, settings.max_site_pages) == (0, 7, 100)


def test_a_list_is_split_at_commas_and_spaces():
    assert Settings.load(deny_hosts="a.test, b.test c.test").deny_hosts == (
        "a.test",
        "b.test",
        "c.test",
    )


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ({"delay": -1}, "--delay"),
        ({"delay": float("nan")}, "--delay"),
        ({"max_pages": 0}, "--max-pages"),
        ({"contact": "me\r\nX-Other: header"}, "--contact"),
        ({"speed": 9}, "speed"),
    ],
)
def test_a_bad_flag_is_named(flags, named):
    with pytest.raises(InputError, match=named):
        Settings.load(**flags)


def test_a_bad_variable_is_named(monkeypatch):
    monkeypatch.setenv("FORMSCOUT_ALLOW_PRIVATE", "perhaps")
    with pytest.raises(InputError, match="FORMSCOUT_ALLOW_PRIVATE"):
        Settings.load()


def test_the_database_password_is_not_in_the_repr():
    assert "hunter2" not in repr(Settings(db="postgresql://me:hunter2@localhost/forms"))
