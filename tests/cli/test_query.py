import csv
from pathlib import Path

from tests.support.replies import TITLES
from tests.support.shops import results, search_form

LOCAL = ("--allow-private", "--delay", 0)


def test_query_probe_and_surface(shop, formscout):
    web, form = shop()
    planned = formscout("query", "--form", form, "author=Eliot", "--dry-run")
    assert (f"{web.url}/find?author=Eliot" in planned.out, web.hits) == (True, [])
    [row] = formscout("query", "--topic", "books", "author=Eliot", "--json", *LOCAL).rows
    assert (row["form"], row["title"], row["url"]) == (form, "Middlemarch", f"{web.url}/b/10")
    assert "author" in formscout("query", "--form", form, "isbn=1", *LOCAL, code=2).err
    assert "works" in formscout("probe", "--form", form, *LOCAL).out
    surfaced = formscout("surface", "--form", form, "--max-requests", 6, *LOCAL)
    assert all(title in surfaced.out for title in TITLES)
    assert "11 records from 6 requests" in surfaced.err


def test_only_require_complete_makes_a_partial_answer_an_error(shop, formscout):
    _, form = shop()
    query = ("query", "--form", form, "author=Austen", *LOCAL)
    said = formscout(*query, "--max-records", 3).err
    assert "got 3 records" in said
    assert "raise --max-records" in said
    formscout(*query, "--max-records", 3, "--require-complete", code=3)
    formscout(*query, "--require-complete")
    formscout("surface", "--form", form, "--max-requests", 3, "--require-complete", *LOCAL, code=3)


def test_a_page_is_queried_with_no_catalog(serve, formscout):
    login = "<form method=post><input name=user><input type=password name=pin></form>"
    pages = {"/": login + "<a href=/search>Search</a>", "/search": search_form(), "/find": results}
    web = serve(pages | {"/about": login})
    ran = formscout("query", "--url", web.url, "author=Eliot", "--format", "csv", *LOCAL)
    [row] = csv.DictReader(ran.out.splitlines())
    assert (row["title"], row["url"], len(row["id"])) == ("Middlemarch", f"{web.url}/b/10", 12)
    assert not Path("formscout.db").exists()
    assert "author" in formscout("query", "--url", web.url, "isbn=1", *LOCAL, code=2).err
    assert "No search form" in formscout("query", "--url", f"{web.url}/about", *LOCAL, code=1).err


def test_fields_are_shown_and_become_columns(shop, formscout):
    books = [("Emma", "Austen", "£7.50"), ("=Sanditon", "Austen", "£12.00")]
    _, form = shop(pages={"/find": lambda hit: results(hit, books).replace("Austen, ", "")})
    query = ("query", "--form", form, "author=Austen", *LOCAL)
    assert "price: £7.50" in formscout(*query).out
    price = formscout(*query, "--json").rows[0]["fields"]["price"]
    assert price == {"text": "£7.50", "value": 7.5, "currency": "GBP"}
    rows = csv.DictReader(formscout(*query, "--format", "csv").out.splitlines())
    cells = [(row["title"], float(row["price"]), row["price_currency"]) for row in rows]
    assert cells == [("Emma", 7.5, "GBP"), ("'=Sanditon", 12, "GBP")]
