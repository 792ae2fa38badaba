import pytest

from tests.support.forms import form_of, forms_of

BOX = "<input name=q>"


def marks(action, url="http://a.test/one", controls=BOX, method="get"):
    markup = f'<form method={method} action="{action}">{controls}</form>'
    return set(form_of(markup, url).fingerprints)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("/find",), ("../find?sid=1", "https://www.a.test/x/two")),
        (("/find;jsessionid=A1",), ("/find;jsessionid=B2",)),
        (("/(S(abc))/find.aspx",), ("/(S(xyz))/find.aspx",)),
        (("/forum/12/find",), ("/forum/345/find",)),
        (("/find/",), ("/find/index.php",)),
        (("",), ("#", "http://a.test/two")),
        (("/one",), ("two", "http://a.test/two")),
        (("/find",), ("/find", "http://a.test/find?q=x")),
        (
            ("/find",),
            ("/find", "http://a.test/", f"<input type=hidden name=t1>{BOX}<button name=b>"),
        ),
    ],
)
def test_a_repeated_form_is_known_again(one, other):
    assert marks(*one) & marks(*other)


@pytest.mark.parametrize(
    "other",
    [
        ("/people",),
        ("/find", "http://b.test/one"),
        ("http://b.test/find",),
        ("/find", "http://a.test/one", f"{BOX}<input name=year>"),
        ("/find", "http://a.test/one", BOX, "post"),
    ],
)
def test_another_form_is_not(other):
    assert not marks("/find") & marks(*other)


def test_known_forms_are_left_out_and_the_rest_keep_their_index():
    markup = f"<form action=/find>{BOX}</form><form><input name=email></form>"
    [left] = forms_of(markup, "http://a.test/find", skip=marks("/find"))
    assert (left.index, left.fields[0].name) == (1, "email")
