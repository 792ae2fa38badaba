"""Whom we trust, which ciphers we speak, and why a handshake failed."""

import ssl
import warnings
from functools import cache

import certifi

from crawler.errors import FetchError, TransientError
from crawler.settings import flag, variable

_LEGACY_SERVER_CONNECT = 0x4  # OpenSSL's option, which `ssl` names from Python 3.12
_OLD = (
    *("UNSUPPORTED_PROTOCOL", "PROTOCOL_VERSION", "HANDSHAKE_FAILURE", "INSUFFICIENT_SECURITY"),
    *("KEY_TOO_SMALL", "LEGACY", "WRONG_SIGNATURE_TYPE", "too weak"),
)
_NOT_TLS = ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE", "PACKET_LENGTH_TOO_LONG")


@cache
def tls_context(allow_old: bool) -> ssl.SSLContext:
    """It trusts certifi's authorities, and the system's or those in `SSL_CERT_FILE`."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    # The defaults changed in Python 3.13, to refuse certificates that browsers take.
    context.verify_flags = ssl.VERIFY_X509_PARTIAL_CHAIN | ssl.VERIFY_X509_TRUSTED_FIRST
    if allow_old:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            context.minimum_version = ssl.TLSVersion.TLSv1
        context.set_ciphers("ALL:!aNULL:!eNULL:@SECLEVEL=0")
        context.options |= _LEGACY_SERVER_CONNECT
    return context


def handshake_error(error: OSError, site: str, allow_old: bool) -> FetchError:
    said = getattr(error, "verify_message", None) or getattr(error, "reason", None) or ""
    opt_in = f"To accept that, give {flag('allow_old_tls')} or set {variable('allow_old_tls')}=1."
    if not allow_old and any(sign in said for sign in _OLD):
        message = f"{site} seems to offer only an old cipher, key or version of TLS ({said})."
        return FetchError("old-tls", f"{message} {opt_in}")
    if isinstance(error, ssl.SSLCertVerificationError):
        return FetchError("certificate", f"No trusted connection to {site}: {said}.")
    if said in _NOT_TLS:
        return FetchError("tls", f"{site} does not speak https.")
    message = f"{site} broke off the TLS handshake ({said or 'it closed the connection'})."
    hint = "" if allow_old else f" A server with only old ciphers may do so. {opt_in}"
    return TransientError("tls", message + hint)
