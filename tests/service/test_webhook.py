import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import standardwebhooks
from sqlalchemy import text

from crawler.catalog.forms import store_form
from crawler.catalog.schema import now
from crawler.catalog.store import open_catalog
from crawler.errors import InputError
from crawler.operations.catalog import correct_form
from crawler.service import webhook
from crawler.service.webhook import FIRST_RETRY, Webhook
from crawler.settings import Settings
from tests.support.sightings import sighting, store
from tests.support.web import Answer, redirect

SECRET = "whsec_c2lnbmluZyBrZXkgZm9yIHRoZSB0ZXN0cw=="


@pytest.fixture
def receiver(serve):
    return serve({"*": Answer(status=200)})


def hook(catalog, receiver):
    return Webhook(catalog, Settings(webhook_url=f"{receiver.url}/private", webhook_secret=SECRET))


def forms_sent(receiver):
    batches = (json.loads(hit.body)["data"]["changes"] for hit in receiver.hits)
    return [[change["form"] for change in batch] for batch in batches]


def test_the_reference_library_verifies_a_call(catalog, receiver):
    store(catalog, sighting("author"), sighting("author", "année", crawl_id=2))
    assert hook(catalog, receiver).deliver(now()) == 2
    (hit,) = receiver.hits
    event = standardwebhooks.Webhook(SECRET).verify(hit.body, dict(hit.headers))
    changes = [(change["kind"], change["added"]) for change in event["data"]["changes"]]
    assert changes == [("new", []), ("changed", ["année"])]
    assert hit.headers["Content-Type"] == "application/json"


def test_changes_go_in_batches_and_a_restart_repeats_none(catalog, receiver, monkeypatch):
    monkeypatch.setattr(webhook, "BATCH_SIZE", 2)
    store(catalog, *map(sighting, "abcd"))
    correct_form(catalog, 4, "not-relevant")
    assert [hook(catalog, receiver).deliver(now()) for _ in range(4)] == [2, 1, 0, 0]
    assert forms_sent(receiver) == [[1, 2], [3]]


@pytest.mark.parametrize("refusal", [Answer(status=500), redirect("/elsewhere")])
def test_a_failed_call_is_repeated_ever_more_slowly(catalog, receiver, refusal, caplog):
    store(catalog, sighting("author"))
    receiver.pages["/private"] = refusal
    sender, start = hook(catalog, receiver), now()
    assert [sender.deliver(start + n * FIRST_RETRY) for n in (0, 0.9, 1, 2.9)] == [0] * 4
    del receiver.pages["/private"]
    assert sender.deliver(start + 3 * FIRST_RETRY) == 1
    assert forms_sent(receiver) == [[1]] * 3
    assert len({hit.headers["webhook-id"] for hit in receiver.hits}) == 1
    assert "The webhook failed" in caplog.text and "/private" not in caplog.text


def test_a_retry_keeps_its_id_and_its_changes_whatever_happens_meanwhile(catalog, receiver):
    store(catalog, sighting("author"), sighting("year"))
    receiver.pages["/private"] = Answer(status=500)
    hook(catalog, receiver).deliver(now())
    del receiver.pages["/private"]
    store(catalog, sighting("isbn"))
    correct_form(catalog, 1, "not-relevant")
    assert [hook(catalog, receiver).deliver(now() + FIRST_RETRY) for _ in range(3)] == [1, 1, 0]
    assert forms_sent(receiver) == [[1, 2], [2], [3]]
    first, retry, later = (hit.headers["webhook-id"] for hit in receiver.hits)
    assert first == retry != later


def test_a_second_server_leaves_a_batch_that_is_on_its_way(catalog, receiver):
    store(catalog, sighting("author"))
    meanwhile = []

    def answer(_):
        meanwhile.append(hook(catalog, receiver).deliver(now() + timedelta(seconds=5)))
        return ""

    receiver.pages["*"] = answer
    assert (hook(catalog, receiver).deliver(now()), meanwhile) == (1, [0])


def test_a_change_that_commits_late_is_not_passed_over(postgresql_url, receiver):
    waiting = text("SELECT count(*) FROM pg_locks WHERE NOT granted AND mode = 'ShareLock'")
    with open_catalog(postgresql_url, create=True) as catalog, ThreadPoolExecutor() as pool:
        with catalog.writing() as slow:
            store_form(slow, sighting("author"))
            store(catalog, sighting("author", page="http://quick.test/"))
            delivery = pool.submit(hook(catalog, receiver).deliver, now())
            while not (delivery.done() or slow.scalar(waiting)):
                pass
        assert delivery.result() == 2


@pytest.mark.parametrize(
    ("url", "secret", "named"),
    [("ftp://x/", "key", "URL"), ("http://x/", "", "SECRET"), ("http://x/", "whsec_é", "SECRET")],
)
def test_bad_settings_are_refused_at_the_start(url, secret, named):
    with pytest.raises(InputError, match=f"FORMSCOUT_WEBHOOK_{named}"):
        Webhook(None, Settings(webhook_url=url, webhook_secret=secret))
