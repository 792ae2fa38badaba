"""Posting the catalog's changes, in order and at least once, signed as Standard Webhooks."""

import base64
import hashlib
import hmac
import json
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from crawler.catalog import cursors
from crawler.catalog.store import Catalog
from crawler.errors import FetchError, InputError
from crawler.exports.harvests import record_change_row
from crawler.exports.rows import change_row
from crawler.net.client import Client
from crawler.net.messages import Request
from crawler.net.urls import resolve
from crawler.rows import timestamp
from crawler.settings import Settings, variable

log = logging.getLogger(__name__)

BATCH_SIZE = 100
FIRST_RETRY = timedelta(seconds=5)
LONGEST_RETRY = timedelta(minutes=15)

_TIMEOUT = 30.0
_LEASE = timedelta(seconds=2 * _TIMEOUT)  # after it, another server takes over from a dead one


@dataclass(frozen=True)
class _Channel:
    """Each has its own cursor, so that a receiver which refuses one still gets the other."""

    event: str
    cursor: str
    log: cursors.ChangeLog
    row: Callable[[Any], dict[str, Any]]
    key_prefix: str = ""


_CHANNELS = (
    _Channel("forms.changed", "webhook", cursors.FORM_LOG, change_row),
    _Channel(
        "records.changed", "webhook records", cursors.RECORD_LOG, record_change_row, "records"
    ),
)


class Webhook:
    def __init__(self, catalog: Catalog, settings: Settings) -> None:
        if not resolve(settings.webhook_url):
            raise InputError(f"{variable('webhook_url')} is not an http or https URL.")
        self._catalog, self._url = catalog, settings.webhook_url
        self._key = _signing_key(settings.webhook_secret)
        # The operator chose this one address, and it is often on their own network. A redirect
        # would lead to one that they did not choose.
        limits = Settings(
            contact=settings.contact,
            delay=0,
            allow_private=True,
            max_redirects=0,
            download_timeout=_TIMEOUT,
        )
        self._client = Client(limits, obey_robots=False, keep_cookies=False)

    def deliver(self, moment: datetime) -> int:
        """Post the next batches that are due. Returns how many changes the receiver took."""
        return sum(self._deliver(channel, moment) for channel in _CHANNELS)

    def _deliver(self, channel: _Channel, moment: datetime) -> int:
        with self._catalog.reading() as connection:
            if not cursors.is_behind(connection, channel.log, channel.cursor, moment):
                return 0
        with self._catalog.writing() as connection:
            batch = cursors.take_batch(
                connection, channel.log, channel.cursor, BATCH_SIZE, moment, moment + _LEASE
            )
        if batch is None:
            return 0
        failure = self._post(channel, batch)
        with self._catalog.writing() as connection:
            if not failure:
                cursors.note_delivery(connection, channel.cursor, batch, moment)
                return len(batch.changes)
            wait = min(FIRST_RETRY * 2 ** min(batch.failures, 20), LONGEST_RETRY)
            cursors.note_failure(connection, channel.cursor, batch, moment + wait)
        log.warning("The webhook failed (%s). It is tried again in %d s.", failure, wait.seconds)
        return 0

    def _post(self, channel: _Channel, batch: cursors.Batch) -> str | None:
        """Returns what went wrong, without the URL, which may hold a secret."""
        event = {
            "type": channel.event,
            "timestamp": timestamp(batch.changes[-1].at),
            "data": {"changes": list(map(channel.row, batch.changes))},
        }
        body = json.dumps(event)
        request = Request("POST", self._url, body, "application/json")
        try:
            status = self._client.send(
                request, self._signed(channel.key_prefix + batch.key, body)
            ).status
        except FetchError as error:
            return error.kind
        return None if 200 <= status < 300 else f"status {status}"

    def _signed(self, key: str, body: str) -> dict[str, str]:
        message_id = f"msg_{hashlib.sha256(key.encode()).hexdigest()[:32]}"
        sent_at = str(int(time.time()))
        digest = hmac.digest(self._key, f"{message_id}.{sent_at}.{body}".encode(), "sha256")
        return {
            "webhook-id": message_id,
            "webhook-timestamp": sent_at,
            "webhook-signature": f"v1,{base64.b64encode(digest).decode()}",
        }


def _signing_key(secret: str) -> bytes:
    """`whsec_` and the key in Base64, as the standard spells it; any other text is the key."""
    try:
        encoded = secret.removeprefix("whsec_")
        key = secret.encode() if encoded == secret else base64.b64decode(encoded + "==")
    except ValueError:
        key = b""
    if not key:
        raise InputError(
            f"A webhook needs a key to sign with. Set {variable('webhook_secret')}"
            " to whsec_ and the output of `openssl rand -base64 32`."
        )
    return key
