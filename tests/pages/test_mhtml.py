import pytest

from crawler.attributes.builder import AttributeBuilder
from crawler.errors import InputError
from crawler.operations.inspect import inspect_source
from crawler.operations.page_loader import PageLoader
from crawler.settings import Settings

# Laid out as Chromium saves it.
SAVED = b"""From: <Saved by Blink>
Snapshot-Content-Location: http://books.test/opac/
Subject: =?utf-8?Q?M=C3=A9diath=C3=A8que?=
MIME-Version: 1.0
Content-Type: multipart/related;
\ttype="text/html";
\tboundary="----MultipartBoundary--a----"


------MultipartBoundary--a----
Content-Type: text/html
Content-ID: <frame-1@mhtml.blink>
Content-Transfer-Encoding: quoted-printable
Content-Location: http://books.test/opac/

<html><head><meta http-equiv=3D"Content-Type" content=3D"text/html; charset=
=3Dwindows-1252"></head><body><form action=3D"find"><label>Ann=E9e <input n=
ame=3D"q" value=3D"=E9"></label></form><iframe src=3D"cid:frame-2@mhtml.bli=
nk"></iframe></body></html>
------MultipartBoundary--a----
Content-Type: text/css
Content-Location: http://books.test/a.css

/* <form><input name=css></form> */
------MultipartBoundary--a----
Content-Type: text/html
Content-ID: <frame-2@mhtml.blink>
Content-Transfer-Encoding: base64
Content-Location: http://maps.test/frame

PGZvcm0+PGlucHV0IG5hbWU9bT48L2Zvcm0+
------MultipartBoundary--a------
""".replace(b"\n", b"\r\n")


def inspected(tmp_path, data, url=None):
    (file := tmp_path / "saved.mhtml").write_bytes(data)
    return inspect_source(str(file), PageLoader(Settings(), url), AttributeBuilder())


@pytest.mark.parametrize(
    "data",
    [b"\xef\xbb\xbf" + SAVED, *(SAVED.replace(b"\r\n", end) for end in (b"\n", b"\r", b" \r\n"))],
    ids=range(4),
)
def test_the_page_and_its_frames_are_read_where_they_were_saved_from(tmp_path, data):
    inspection = inspected(tmp_path, data)
    forms = [reading.form for reading in inspection.readings]
    urls = ["http://books.test/opac/find?q=%E9", "http://maps.test/frame?m="]
    assert [form.request.url for form in forms] == urls
    assert forms[0].fields[0].label == "Année"
    assert "hidden fields" in inspection.notes[0]


def test_a_given_address_is_the_pages_and_not_its_frames(tmp_path):
    readings = inspected(tmp_path, SAVED, "http://new.test/").readings
    assert [r.form.page_url for r in readings] == ["http://new.test/", "http://maps.test/frame"]


def test_an_archive_with_no_page_is_refused(tmp_path):
    with pytest.raises(InputError, match="MHTML archive with no web page"):
        inspected(tmp_path, SAVED[:250])


def test_a_page_about_the_format_is_a_page(tmp_path):
    inspection = inspected(tmp_path, b"<form><input name=q></form><pre>\n" + SAVED[:250])
    assert (len(inspection.readings), inspection.notes) == (1, ())
