from tests.support.replies import TITLES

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
