"""Labels found in the control itself: its placeholder, its title, or a prompt as its value."""

from collections.abc import Iterator

from crawler.forms.layout import text_of
from crawler.forms.model import TEXT_TYPES, Field
from crawler.forms.vocabulary import cues_in, words_of
from crawler.pages.text import Element, squeeze

# A guess at a label has a strength, and the strongest is the label.
Guess = tuple[float, str]
SURE, LIKELY, PLAUSIBLE, WEAK = 4.0, 3.0, 2.0, 1.0

_DECORATION = " \t-–—=*_.<>[]…:"


def guesses_within(control: Element, field: Field) -> Iterator[Guess]:
    if said := first_attribute(control, "aria-label"):
        yield LIKELY + 0.5, said
    if said := first_attribute(control, "placeholder", "data-placeholder"):
        yield WEAK if is_hint(said) else PLAUSIBLE + 0.5, said
    if said := first_attribute(control, "title"):
        yield WEAK + 0.6, said
    if field.type in TEXT_TYPES and words_of(field.value):
        cleared = any(control.get(event) for event in ("onfocus", "onclick", "onblur"))
        if cleared or cues_in(field.value) & {"search", "query", "mail", "criterion"}:
            yield PLAUSIBLE + 0.3 if cleared else WEAK, squeeze(field.value)
    if field.type == "select" and (first := next(control.iter("option"), None)) is not None:
        yield from _prompt(first, field)


def _prompt(option: Element, field: Field) -> Iterator[Guess]:
    """A first option such as "Select a make" or "-- Year --"."""
    written = squeeze(option.text or "")
    text = written.strip(_DECORATION)
    words, cues = words_of(text), cues_in(text)
    blank = option.get("value") in ("", "-1") or option.get("disabled") is not None
    if cues & {"prompt", "anything"}:
        named = any(len(word) > 3 and not cues_in(word) & {"prompt", "anything"} for word in words)
        yield (PLAUSIBLE + 0.3 if "prompt" in cues else WEAK + 0.5) if named else 0, text
    elif words and (blank or text != written or "search" in cues):
        yield (PLAUSIBLE if blank else WEAK + 0.5) + 0.3 * (text != written), text
    elif words and len(words[-1]) > 2 and words[-1] in (field.name or "").lower():
        yield PLAUSIBLE + 0.3, text


def first_attribute(control: Element, *attributes: str) -> str:
    return next((text for name in attributes if (text := squeeze(control.get(name, "")))), "")


def button_text(button: Element) -> str:
    if button.tag == "button":
        return text_of(button) or first_attribute(button, "aria-label", "title", "value")
    return first_attribute(button, "value", "alt", "aria-label", "title")


def is_hint(text: str) -> bool:
    return text.startswith("(") or "example" in cues_in(text[:8])
