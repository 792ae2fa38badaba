"""Readers' passwords and tokens, of which the catalog keeps only hashes."""

import hashlib
import hmac
import secrets
import unicodedata
from threading import BoundedSemaphore

from crawler.errors import InputError

SHORTEST_PASSWORD = 10
LONGEST_PASSWORD = 1000
_COST = (2**15, 8, 3)  # scrypt's N, r and p: one of the settings that OWASP recommends
_MEMORY = 2**28
_hashing = BoundedSemaphore(2)  # anyone may try to sign in, and each hash takes 32 MiB


def hash_password(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise InputError(f"A password has {SHORTEST_PASSWORD} to {LONGEST_PASSWORD:,} characters.")
    salt = secrets.token_hex(16)
    return "$".join(("scrypt", *map(str, _COST), salt, _scrypt(password, salt, *_COST)))


def is_password(password: str, stored: str | None) -> bool:
    """It takes as long for a reader who does not exist."""
    if stored is None:
        _scrypt(password, "00", *_COST)
        return False
    _, n, r, p, salt, expected = stored.split("$")
    return hmac.compare_digest(_scrypt(password, salt, int(n), int(r), int(p)), expected)


def new_token() -> str:
    return secrets.token_urlsafe(32)


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _scrypt(password: str, salt: str, n: int, r: int, p: int) -> str:
    typed = unicodedata.normalize("NFKC", password).encode(errors="replace")
    with _hashing:
        return hashlib.scrypt(typed, salt=bytes.fromhex(salt), n=n, r=r, p=p, maxmem=_MEMORY).hex()
