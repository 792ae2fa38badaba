"""Search boxes outside any form. Only a script can submit them."""

from collections.abc import Container, Iterator, Sequence

from crawler.forms.analysis import FormAnalyzer
from crawler.forms.controls import asks, control_type
from crawler.forms.fingerprint import OWN_PAGE, control_key, fingerprint
from crawler.forms.layout import lineage, text_of
from crawler.forms.model import TEXT_TYPES, Form
from crawler.forms.parts import Part, split
from crawler.forms.searchability import SEARCHABLE_FROM, search_probability
from crawler.forms.vocabulary import cues_in
from crawler.net.messages import Request
from crawler.pages.text import Element

_CUE_ATTRIBUTES = "type name id class role placeholder aria-label title value".split()


def read_boxes(
    analyzer: FormAnalyzer, loose: Sequence[Element], skip: Container[str]
) -> Iterator[Form]:
    if not any(control_type(control) in TEXT_TYPES for control in loose):
        return
    url = analyzer.page.url
    read: set[str] = set()
    for part in split(loose, analyzer.places):
        names = (control_key(control) for control in part.controls if asks(control))
        key = fingerprint("box", url, "GET", OWN_PAGE, names)
        if key in skip or key in read or not _looks_like_search(part):
            continue
        read.add(key)
        [evidence] = analyzer.analyze(part.controls, [], None).evidence
        probability = search_probability(evidence)
        address = url.partition("#")[0]
        yield Form(
            kind="box",
            index=None,
            page_url=url,
            fingerprint=key,
            fields=tuple(evidence.fields),
            request=Request("GET", address),
            action=address,
            heading=evidence.heading,
            search_probability=probability,
            searchable=probability >= SEARCHABLE_FROM,
            needs_browser=True,
        )


def _looks_like_search(part: Part) -> bool:
    boxes = [control for control in part.controls if control_type(control) in TEXT_TYPES]
    # The dialogs that ask for consent to cookies come with a box that filters their own list.
    if not boxes or "consent" in cues_in(_attribute_text(boxes[0])):
        return False
    buttons = [control for control in part.controls if not asks(control)]
    elements = (*boxes, *buttons, *lineage(boxes[0], 2)[1:])
    texts = map(_attribute_text, elements)
    return any("search" in cues_in(text) for text in (*texts, *map(text_of, buttons))) or any(
        "query" in cues_in(f"{box.get('name', '')} {box.get('placeholder', '')}") for box in boxes
    )


def _attribute_text(element: Element) -> str:
    return " ".join(filter(None, map(element.get, _CUE_ATTRIBUTES)))
