import pytest

from crawler.protocols.documents import parse_xml
from crawler.protocols.metadata import read_metadata

DUBLIN_CORE = """<dc><title>Emma</title><title>Other title</title><creator>Austen, Jane</creator>
<creator>Kinsley, James</creator><date>2019-03-04T10:00:00Z</date><date>1815</date>
<identifier>urn:isbn:978-0-19-953552-1</identifier><identifier>https://doi.org/10.1093/x1</identifier>
<description>A novel.</description></dc>"""
MARC = """<collection><record><controlfield tag="001">b12</controlfield>
<controlfield tag="008">750101s1815    enk           000 1 eng d</controlfield>
<datafield tag="020"><subfield code="a">9780199535521 (pbk.)</subfield></datafield>
<datafield tag="100"><subfield code="a">Austen, Jane,</subfield><subfield code="d">1775-</subfield>
</datafield><datafield tag="245"><subfield code="a">\x98The\x9c Emma :</subfield>
<subfield code="b">a novel /</subfield><subfield code="c">by J. A.</subfield></datafield>
<datafield tag="700"><subfield code="a">Chapman, R. W.</subfield></datafield>
<datafield tag="856"><subfield code="u">http://lib.test/b12/</subfield></datafield>
</record></collection>"""
MODS = """<mods><titleInfo><nonSort>The</nonSort><title>Emma</title></titleInfo>
<name><namePart>Austen, Jane</namePart></name><originInfo><dateIssued>1815</dateIssued></originInfo>
<relatedItem><titleInfo><title>Classics</title></titleInfo></relatedItem></mods>"""


@pytest.mark.parametrize(
    ("record", "wanted"),
    [
        (
            DUBLIN_CORE,
            {"title": "Emma", "author": "Austen, Jane; Kinsley, James", "summary": "A novel."}
            | {"isbn": "978-0-19-953552-1", "doi": "10.1093/x1"}
            | {"url": "https://doi.org/10.1093/x1"},
        ),
        (
            MARC,
            {"title": "The Emma : a novel", "author": "Austen, Jane; Chapman, R. W.", "id": "b12"}
            | {"language": "eng", "url": "http://lib.test/b12/"},
        ),
        (MODS, {"title": "The Emma", "author": "Austen, Jane"}),
    ],
)
def test_each_schema_gives_the_common_names(record, wanted):
    row = read_metadata(parse_xml(record.encode()))
    assert row.items() >= (wanted | {"date": "1815"}).items()
