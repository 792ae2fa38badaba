import ssl

import pytest

from crawler.errors import FetchError
from crawler.net.client import Client
from crawler.net.tls import tls_context
from crawler.settings import Settings

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


def get(url, **settings):
    return Client(Settings(allow_private=True, delay=0, **settings)).get(url)


@pytest.fixture
def trust(monkeypatch):
    def only(path):
        monkeypatch.setenv("SSL_CERT_FILE", str(path))
        monkeypatch.setenv("SSL_CERT_DIR", "/nowhere")
        tls_context.cache_clear()

    yield only
    tls_context.cache_clear()


def old_cipher(context):
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    context.set_ciphers("ECDHE-ECDSA-AES128-SHA")


def old_version(context):
    context.set_ciphers("ALL:@SECLEVEL=0")
    context.minimum_version = context.maximum_version = ssl.TLSVersion.TLSv1


@pytest.mark.parametrize("age", [old_cipher, old_version])
def test_old_tls_is_named_and_needs_a_flag(self_signed, trust, tmp_path, age):
    age(self_signed.context)
    url = f"https://localhost:{self_signed.server_port}/"
    with pytest.raises(FetchError, match="No trusted connection"):
        get(url, allow_old_tls=True)
    trust(tmp_path / "site.pem")
    assert get(url, allow_old_tls=True).body == b"ok"
    with pytest.raises(FetchError, match=r"old cipher.*--allow-old-tls"):
        get(url)


def test_a_machine_with_no_store_still_has_authorities(trust):
    trust("/nowhere/none.pem")
    assert tls_context(False).cert_store_stats()["x509_ca"] > 50


def test_a_port_that_speaks_plain_http_is_no_certificate_error(serve):
    with pytest.raises(FetchError) as caught:
        get(serve().url.replace("http:", "https:"), download_timeout=2)
    assert caught.value.kind in ("tls", "timeout")
