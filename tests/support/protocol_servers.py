"""Real servers of the standard protocols, each with `WORKS`. Each fixture gives a URL."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.applications import _serving
from tests.support.programs import lacking
from tests.support.stocked import RECORDS

AUTHORS = ("Anna Atkins", "Philip Gosse", "Jane Loudon")
# Enough for three of the largest pages that a server is asked for here.
WORKS = [
    {"id": f"W{n}", "title": f"{title} v{n}", "body": body, "author": AUTHORS[n % 3]}
    | {"year": 1800 + n % 60}
    for n, (title, body, _) in enumerate(RECORDS * 2 + RECORDS[:7])
]

_BIN = Path(__file__).parents[2] / ".venv/servers/bin"  # `make test` installs them

_PYCSW = """
import json, os, sys
from pathlib import Path
from wsgiref.simple_server import make_server
from pycsw import wsgi
from pycsw.core import admin, config

port, here = int(sys.argv[1]), os.getcwd()
database = f"sqlite:///{here}/records.db"
Path("pycsw.cfg").write_text(f'''
[server]
home = {here}
url = http://127.0.0.1:{port}/csw
mimetype = application/xml; charset=UTF-8
encoding = UTF-8
language = en-US
maxrecords = 40
[manager]
transactions = false
[metadata:main]
identification_title = Field notes
identification_abstract = Notes from the field
identification_keywords = notes
provider_name = Library
contact_name = Desk
contact_email = desk@example.org
[repository]
database = {database}
table = records
''')
os.environ["PYCSW_CONFIG"] = f"{here}/pycsw.cfg"
os.mkdir("records")
for work in json.load(open("works.json")):
    Path(f"records/{work['id']}.xml").write_text(
        '<Record xmlns="http://www.opengis.net/cat/csw/2.0.2" xmlns:t="http://purl.org/dc/terms/"'
        ' xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:identifier>{id}</dc:identifier>'
        "<dc:title>{title}</dc:title><dc:creator>{author}</dc:creator><dc:date>{year}</dc:date>"
        "<t:abstract>{body}</t:abstract></Record>".format(**work))
admin.setup_db(database, "records", here)
admin.load_records(config.StaticContext(), database, "records", "records")

HOME = b'''<title>Field notes</title>
<link rel=search type=application/opensearchdescription+xml
 href="/csw?mode=opensearch&service=CSW&version=2.0.2&request=GetCapabilities">
<a href="/csw?mode=sru">For libraries</a> <p>OAI-PMH is at /csw?mode=oaipmh.'''

def application(environ, start_response):
    if environ["PATH_INFO"] == "/csw":
        return wsgi.application(environ, start_response)
    is_home = environ["PATH_INFO"] == "/"
    start_response("200 OK" if is_home else "404 Not Found", [("Content-Type", "text/html")])
    return [HOME * is_home]

make_server("127.0.0.1", port, application).serve_forever()
"""

_PYGEOAPI = """
import json, os, sys
url = f"http://127.0.0.1:{sys.argv[1]}"
works = json.load(open("works.json"))

def feature(work, **more):
    said = {"title": work["title"], "description": work["body"], "creator": work["author"]}
    point = {"type": "Point", "coordinates": [work["year"] - 1800, 50]}
    return {"id": work["id"], "type": "Feature", "geometry": point, "links": [],
            "properties": said | more}

records = [feature(w, type="text", **{"_metadata-anytext": w["body"]}) for w in works]
json.dump({"_default": dict(enumerate(records))}, open("works.db", "w"))
json.dump({"type": "FeatureCollection", "features": [feature(w) for w in works[:12]]},
          open("sites.json", "w"))

def collection(title, **provider):
    return {"type": "collection", "title": title, "description": title, "keywords": [],
            "links": [], "extents": {"spatial": {"bbox": [-180, -90, 180, 90]}},
            "providers": [provider | {"id_field": "id"}]}

named = {"name": "Library", "url": url}
json.dump({
    "server": {"url": url, "bind": {}, "mimetype": "application/json", "encoding": "utf-8",
               "languages": ["en-US"], "limits": {"default_items": 10, "max_items": 40},
               "map": {"url": url, "attribution": ""}, "ogc_schemas_location": url},
    "logging": {"level": "ERROR"},
    "metadata": {"identification": {"title": "Field notes", "description": "Notes", "url": url,
                                    "keywords": [], "terms_of_service": ""},
                 "license": named, "provider": named, "contact": named | {"email": ""}},
    "resources": {
        "works": collection("Works", type="record", name="TinyDBCatalogue", data="works.db"),
        "sites": collection("Sites", type="feature", name="GeoJSON", data="sites.json"),
    },
}, config := open("config.yml", "w"))
config.close()
os.environ |= {"PYGEOAPI_CONFIG": "config.yml", "PYGEOAPI_OPENAPI": "openapi.yml"}
from pygeoapi.config import get_config
from pygeoapi.openapi import get_oas
import yaml
with open("openapi.yml", "w") as file:
    yaml.safe_dump(get_oas(get_config()), file)
from pygeoapi.flask_app import APP
APP.run("127.0.0.1", int(sys.argv[1]))
"""

_FASTAPI = """
import json, sys
from typing import Annotated, Literal
import uvicorn
from fastapi import Depends, FastAPI, Query
from fastapi.security import HTTPBearer

app, works = FastAPI(title="Field notes"), json.load(open("works.json"))

@app.get("/api/works")
def works_list(
    search: str | None = None,
    author: Literal["Anna Atkins", "Philip Gosse", "Jane Loudon"] | None = None,
    year_min: int = 0,
    year_max: int = 9999,
    skip: int = 0,
    limit: Annotated[int, Query(le=25)] = 10,
):
    found = [w for w in works if (search or "") in w["body"] and author in (None, w["author"])]
    found = [w for w in found if year_min <= w["year"] <= year_max]
    return {"total": len(found), "items": found[skip : skip + limit]}

@app.get("/api/works/{number}")
def work(number: int, q: str = ""): ...

@app.get("/api/readers", dependencies=[Depends(HTTPBearer())])
def readers(q: str): ...

@app.get("/api/works-delete")
def delete(q: str): ...

uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[1]))
"""

_MARC = """<record><leader>00000nam a2200000 a 4500</leader>
<controlfield tag="001">{id}</controlfield>
<datafield tag="100"><subfield code="a">{author},</subfield><subfield code="e">author.</subfield>
</datafield><datafield tag="245"><subfield code="a">{title} /</subfield>
<subfield code="c">by {author}.</subfield></datafield>
<datafield tag="264"><subfield code="b">Van Voorst,</subfield>
<subfield code="c">{year}.</subfield></datafield>
<datafield tag="520"><subfield code="a">{body}</subfield></datafield></record>"""

_INDEXES = {"title": "245", "creator": "100", "date": "264"}
_ZEBRA = {
    "zebra.cfg": "profilePath: .:/usr/share/idzebra-2.0/tab\nrecordType: dom.dom.xml\n"
    "attset: bib1.att\nattset: explain.att\n",
    "dom.xml": '<dom><input syntax="xml"><xmlreader level="1"/></input><retrieve name="marcxml"/>'
    '<extract name="index"><xslt stylesheet="index.xsl"/></extract></dom>',
    "index.xsl": '<stylesheet xmlns="http://www.w3.org/1999/XSL/Transform" version="1.0" '
    'xmlns:z="http://indexdata.com/zebra-2.0"><template match="/*"><z:record>'
    '<z:index name="any:w"><value-of select="."/></z:index>'
    + "".join(
        f'<z:index name="{name}:w"><value-of select="*[@tag={tag}]/*[{2 if tag == "264" else 1}]"/>'
        "</z:index>"
        for name, tag in _INDEXES.items()
    )
    + "</z:record></template></stylesheet>",
    "cql.txt": "set.cql = info:srw/cql-context-set/1/cql-v1.2\n"
    "set.dc = info:srw/cql-context-set/1/dc-v1.1\n"
    "index.cql.serverChoice = 1=any\nindex.cql.allRecords = 1=_ALLRECORDS 2=103\n"
    + "".join(f"index.dc.{name} = 1={name}\n" for name in _INDEXES)
    + "relation.< = 2=1\nrelation.ge = 2=4\nrelation.eq = 2=3\nrelation.scr = 2=3\n"
    "position.any = 3=3\nstructure.* = 4=1\ntruncation.none = 5=100\ntruncation.right = 5=1\n",
    "server.xml": "<yazgfs><server><config>zebra.cfg</config><cql2rpn>cql.txt</cql2rpn>"
    '<explain xmlns="http://explain.z3950.org/dtd/2.0/"><serverInfo><database>Default</database>'
    "</serverInfo><databaseInfo><title>Field notes</title></databaseInfo><indexInfo>"
    + "".join(f'<index><map><name set="dc">{name}</name></map></index>' for name in _INDEXES)
    + '</indexInfo><schemaInfo><schema name="marcxml"/></schemaInfo></explain></server></yazgfs>',
}


def _python_server(tmp_path_factory, python, program):
    folder = tmp_path_factory.mktemp("server")
    (folder / "works.json").write_text(json.dumps(WORKS))
    return _serving(folder, str(python), "-c", program.replace("{port}", "{port!s}"), "{port}")


def _servers_python():
    return _BIN / "python" if (_BIN.parent / ".installed").exists() else lacking(".venv/servers")


@pytest.fixture(scope="session")
def pycsw(tmp_path_factory):
    """A page that points to OpenSearch with Atom results, to SRU and to OAI-PMH."""
    with _python_server(tmp_path_factory, _servers_python(), _PYCSW) as url:
        yield url


@pytest.fixture(scope="session")
def pygeoapi(tmp_path_factory):
    """OGC API: the records `works`, and the first 12 of them as the features `sites`."""
    with _python_server(tmp_path_factory, _servers_python(), _PYGEOAPI) as url:
        yield url


@pytest.fixture(scope="session")
def fastapi_manual(tmp_path_factory):
    """The page that shows an OpenAPI document."""
    with _python_server(tmp_path_factory, sys.executable, _FASTAPI) as url:
        yield f"{url}docs"


@pytest.fixture(scope="session")
def zebra(tmp_path_factory):
    """An SRU server with MARCXML. It has no page."""
    if not shutil.which("zebrasrv"):
        lacking("Zebra")
    folder = tmp_path_factory.mktemp("zebra")
    records = "".join(_MARC.format(**work) for work in WORKS)
    marc = f'<collection xmlns="http://www.loc.gov/MARC21/slim">{records}</collection>'
    for name, text in (_ZEBRA | {"marc.xml": marc}).items():
        (folder / name).write_text(text)
    subprocess.run(["zebraidx", "update", "marc.xml"], cwd=folder, check=True, capture_output=True)
    with _serving(folder, "zebrasrv", "-T", "-f", "server.xml", "tcp:127.0.0.1:{port}") as url:
        yield f"{url}Default"
