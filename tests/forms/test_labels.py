import pytest

from tests.support.forms import form_of

YEARS = "<option>2024<option>2025</select>"


def fields_of(markup):
    return [field for field in form_of(f"<form>{markup}</form>").fields if field.asks]


@pytest.mark.parametrize(
    ("markup", "labels"),
    [
        ("Wrong <input id=a><p><label for=a>Title</label>", ["Title"]),
        (f"<label>Year <select>{YEARS}</label>", ["Year"]),
        ("<input name=b><input name=a><label for=a>Title</label>", ["", "Title"]),
        ("<label for=a>A</label><input id=a><label for=a>B</label><input id=a>", ["A", "B"]),
        ("<b id=x>Last</b><p>or <b id=y>name</b><input aria-labelledby='x y'>", ["Last name"]),
        ("Look <input aria-label=Author>", ["Author"]),
        ("<label for=a><img alt=Author></label><input id=a>", ["Author"]),
        ("Title: <input> Author: <input>", ["Title:", "Author:"]),
        ("<b>Last</b> name <a href=/help>Help</a><input>", ["Last name"]),
        ("Words<br><small>(use commas)</small><br><input>", ["Words"]),
        ("Author:<br>Use * as a wildcard.<br><input>", ["Author:"]),
        ("City <span class=error>Required</span><i hidden>x</i><input>", ["City"]),
        ("<table><tr><td>Title<td><input><tr><td>ISBN<td><input></table>", ["Title", "ISBN"]),
        ("<table><tr><th>Make<th>Model<tr><td><input><td><input></table>", ["Make", "Model"]),
        ("<table><tr><td colspan=2>A<td>B<tr><td><input><td><td><input></table>", ["A", "B"]),
        ("<p><input><label>City</label><p><input><label>Zip</label>", ["City", "Zip"]),
        ("<p><input><br>First<p><input><br>Last", ["First", "Last"]),
        ("<img alt=Author><input>", ["Author"]),
        ("<h2>Our homes</h2><input placeholder=City><input placeholder=Zip>", ["City", "Zip"]),
        ("<div>Where</div><input placeholder='e.g. Leeds'>", ["Where"]),
        ("<input value='Job title' onfocus=clear()>", ["Job title"]),
        ("<input value=dune>", [""]),
        ("<input title=ISBN>", ["ISBN"]),
        (f"<select><option>-- Year --{YEARS}", ["Year"]),
        (f"<select><option>Jahr wählen{YEARS}", ["Jahr wählen"]),
        (f"<select><option>Please select{YEARS}", [""]),
        (f"Year <span><b></b><div>2024</div><select>{YEARS}</span>", ["Year"]),
        ("<fieldset><legend>Price</legend><input></fieldset>", ["Price"]),
        ("<input type=checkbox name=a>New <input type=checkbox name=b>Used", ["New", "Used"]),
        ("New: <input type=checkbox name=a> Used: <input type=checkbox name=b>", ["New:", "Used:"]),
        ("<input type=checkbox name=a>Signed<br>Title <input>", ["Signed", "Title"]),
    ],
)
def test_labels(markup, labels):
    assert [field.label for field in fields_of(markup)] == labels


@pytest.mark.parametrize(
    "markup",
    [
        "Binding {0}Hard {1}Soft",
        "<p>Binding</p><label>{0}Hard</label><label>{1}Soft</label>",
        "<fieldset><legend>Binding</legend>{0}Hard<br>{1}Soft</fieldset>",
        "<div role=radiogroup aria-label=Binding>Hard {0} Soft {1}</div>",
        "<table><tr><td>Binding<td>{0}Hard<br>{1}Soft</table>",
        "<label for=h>Binding</label><label for=h>{0}Hard</label><label>{1}Soft</label>",
        "<label for=h>Binding</label>{0}Hard {1}Soft",
    ],
)
def test_a_radio_group_is_one_field_with_the_groups_label(markup):
    radios = "<input type=radio name=r id=h value=h>", "<input type=radio name=r value=s checked>"
    [field] = fields_of(markup.format(*radios))
    assert (field.label, field.value) == ("Binding", "s")
    assert [(each.value, each.text) for each in field.options] == [("h", "Hard"), ("s", "Soft")]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("Price <input> to <input>", [("Price", ""), ("to", "Price")]),
        ("From <input> To <input>", [("From", ""), ("To", "")]),
        ("Date <input>/<input>/<input>", [("Date", ""), ("Date", "Date"), ("Date", "Date")]),
        (
            "<fieldset><legend>Price</legend>Min <input> Max <input></fieldset>",
            [("Min", "Price"), ("Max", "Price")],
        ),
        (
            "<p>Condition:</p><input type=checkbox name=a>New <input type=checkbox name=b>Used",
            [("New", "Condition:"), ("Used", "Condition:")],
        ),
    ],
)
def test_fields_that_belong_together_share_a_group(markup, expected):
    assert [(field.label, field.group) for field in fields_of(markup)] == expected


def test_buttons_and_the_form_itself_are_named():
    form = form_of("<h3>Find a book</h3><form><input type=image alt=Go><input><button>All</button>")
    assert [field.label for field in form.fields if not field.asks] == ["Go", "All"]
    assert form_of("<h3>Find a book</h3><form>Title <input></form>").heading == "Find a book"
