"""Markup, as the attribute builder reads it."""

from dataclasses import replace

from crawler.attributes.builder import AttributeBuilder
from crawler.forms.reader import read_forms
from crawler.pages.parse import parse_page


def box(label, name, kind="text", extra=""):
    control = f'<input type="{kind}" name="{name}" {extra}>'
    return f"<p><label>{label} {control}</label></p>" if label else f"<p>{control}</p>"


def menu(label, name, options):
    control = f'<select name="{name}">{"".join(f"<option>{o}" for o in options)}</select>'
    return f"<p><label>{label} {control}</label></p>" if label else f"<p>{control}</p>"


def search_page(controls, title="", text=""):
    return (
        f'<meta charset="utf-8"><title>{title}</title>'
        f'<form action="/search">{controls}<button>Search</button></form><p>{text}</p>'
    )


def reading_of(controls, title="", text="", *, builder=None, site="example.test"):
    """The form is taken to be searchable, so that no test here hangs on the classifier."""
    page = parse_page(f"http://{site}/", search_page(controls, title, text).encode())
    form = replace(read_forms(page)[0], searchable=True)
    return (builder or AttributeBuilder()).read(form, page)


def names_of(*arguments, **options):
    """Each field's attribute."""
    attributes = reading_of(*arguments, **options).attributes
    return {field: each.name for each in attributes for field in each.fields}
