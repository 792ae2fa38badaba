"""Slowing down those who guess at the token."""

import hmac
from threading import Lock

from cachetools import TTLCache

FREE_GUESSES = 10
PAUSE_SECONDS = 60
_CLIENTS = 10_000


class Guesses:
    """Each client's wrong tokens, until it has sent no new one for a while.

    A repeat counts once, so that a program with an old token locks nobody out.
    """

    def __init__(self) -> None:
        self._wrong: TTLCache[str, frozenset[int]] = TTLCache(_CLIENTS, PAUSE_SECONDS)
        self._lock = Lock()

    def must_wait(self, client: str) -> bool:
        with self._lock:
            return len(self._wrong.get(client, ())) >= FREE_GUESSES

    def is_right(self, client: str, guess: str, token: str) -> bool:
        """False for any guess of a client that must wait, or waiting would slow nothing."""
        typed = guess.strip().encode(errors="replace")
        with self._lock:
            wrong = self._wrong.get(client, frozenset())
            if len(wrong) >= FREE_GUESSES:
                return False
            is_right = hmac.compare_digest(typed, token.encode())
            if not is_right and hash(typed) not in wrong:
                self._wrong[client] = wrong | {hash(typed)}
            return is_right
