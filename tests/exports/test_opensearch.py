import subprocess

import httpx
from lxml import etree

from crawler.catalog.model import Query
from crawler.operations.export import Export
from tests.support.programs import lacking

CONSUMER = """
use WWW::OpenSearch::Description;
local $/; my $description = WWW::OpenSearch::Description->new(<STDIN>);
my ($url) = $description->get_best_url->prepare_query({searchTerms => $ARGV[0]});
print $url;
"""


def test_a_real_consumer_builds_a_search_that_gives_records(shops, tmp_path):
    if subprocess.run("perl -MWWW::OpenSearch -e1", shell=True, capture_output=True).returncode:
        lacking("Perl's WWW::OpenSearch")
    Export(shops.catalog, Query(), "opensearch").save(tmp_path / "engines")
    description = (tmp_path / "engines" / f"form-{shops.form('s').id}.xml").read_bytes()
    url = subprocess.check_output(["perl", "-e", CONSUMER, "jane austen"], input=description)
    assert "Persuasion" in httpx.get(url.decode()).text
    assert len(etree.fromstring(description).findtext("{*}ShortName")) <= 16


def test_a_stream_holds_one_description_or_a_list(shops):
    def root(query):
        return etree.fromstring("".join(Export(shops.catalog, query, "opensearch").text()).encode())

    assert root(Query(site=shops.form("s").site)).tag.endswith("}OpenSearchDescription")
    assert len(root(Query()).findall("{*}OpenSearchDescription")) == 2


def test_the_command_lists_forms_that_have_no_keyword_box(shops, formscout):
    said = formscout("export", "--format", "opensearch", "--output", "engines").err
    assert "Wrote 2 forms" in said
    assert f"Left out form {shops.form('au').id} " in said
