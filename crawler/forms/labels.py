"""What a person calls each control: the stated label, else the likeliest text near it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from crawler.forms.captions import Captions
from crawler.forms.layout import (
    HEADINGS,
    Phrase,
    Side,
    cell_above,
    cell_of,
    lineage,
    read_side,
    text_of,
)
from crawler.forms.model import BUTTON_TYPES, TEXT_TYPES, TICK_TYPES, Field
from crawler.forms.vocabulary import cues_in, words_of
from crawler.pages.parse import CONTROL_TAGS
from crawler.pages.text import Element, squeeze

# Each guess has a strength, and the strongest is the label.
_SURE, _LIKELY, _PLAUSIBLE, _WEAK = 4.0, 3.0, 2.0, 1.0
_LONGEST_LABEL = 200
_NEAR_LEVELS = 8
_LABEL_CLASS = re.compile(r"label|lbl|caption", re.I)
_HINT_CLASS = re.compile(r"hint|help|note|example|desc|tip", re.I)
_DECORATION = " \t-–—=*_.<>[]…:"

Guess = tuple[float, str]


@dataclass(frozen=True)
class Spot:
    """A control that a person fills in, and what is round it."""

    control: Element
    field: Field
    before: Side
    after: Side
    stated: str


class Labeller:
    """Labels one form's controls, in order: text that one has taken is not the next one's."""

    def __init__(self, controls: Sequence[Element], fields: Sequence[Field], captions: Captions):
        self._captions = captions
        self._pairs = list(zip(controls, fields, strict=True))
        self.spots = {
            control: Spot(
                control,
                field,
                read_side(control, backwards=True),
                read_side(control, backwards=False),
                captions.label(control),
            )
            for control, field in self._pairs
            if field.asks
        }
        self._crowd = Counter(a for each in self.spots for a in lineage(each, _NEAR_LEVELS))
        self._last_ticks = {(s.field.type, s.field.name): s for s in self.spots.values()}
        self._text_follows: dict[tuple[str, str | None], bool] = {}
        self._taken: set[tuple[str, Element]] = set()
        self._done: dict[Element, Field] = {}

    def labelled(self) -> list[Field]:
        """A radio button or checkbox gets its own text as `label`, and its group's as `group`."""
        for control, field in self._pairs:
            if field.type in BUTTON_TYPES:
                field = replace(field, label=_button_text(control)[:_LONGEST_LABEL])
            elif field.asks:
                read = self._tick if field.type in TICK_TYPES else self._box
                label, group = read(self.spots[control])
                field = replace(field, label=label[:_LONGEST_LABEL], group=group[:_LONGEST_LABEL])
            self._done[control] = field
        return list(self._done.values())

    def _tick(self, spot: Spot) -> tuple[str, str]:
        label = spot.stated
        if not label:
            side = spot.after if self._is_text_after(spot) else spot.before
            if free := [phrase for phrase in side.phrases[:1] if self._is_free(phrase)]:
                label = self._take(free[0])
        label = label or _said_by(spot.control, "aria-label", "title")
        strength, heading = max(self._guesses_before(spot), default=(0, ""))
        legend = self._captions.group(spot.control)
        return label, heading if strength >= _LIKELY or (strength > 0 and not legend) else legend

    def _is_text_after(self, spot: Spot) -> bool:
        """Text follows a tick, as a rule. It does not if a group's last has none on its line."""
        key = spot.field.type, spot.field.name
        if key not in self._text_follows:
            after = self._last_ticks[key].after.phrases[:1]
            before = [p for p in spot.before.phrases[:1] if self._is_free(p)]
            if after and before and after[0].breaks >= before[0].breaks:
                follows = after[0].breaks == before[0].breaks and not after[0].text.endswith(":")
            else:
                follows = bool(after)
            self._text_follows[key] = follows
        return self._text_follows[key]

    def _box(self, spot: Spot) -> tuple[str, str]:
        lead = self._lead(spot)
        guesses = [*self._guesses_before(spot), *_guesses_within(spot), *self._guesses_after(spot)]
        if lead and not spot.before.phrases:
            guesses.append((_WEAK + 0.2, lead))
        strength, label = max(guesses, key=lambda guess: guess[0], default=(0, ""))
        label = spot.stated or (label if strength > 0 else "")
        legend = self._captions.group(spot.control)
        over = (text for worth, text in sorted(self._guesses_before(spot), reverse=True)
                if worth >= _PLAUSIBLE and text != label)  # fmt: skip
        group = lead or next(over, legend)
        return label or legend, group

    def _lead(self, spot: Spot) -> str:
        """The heading of the field before, if this one carries it on: "Price [ ] to [ ]"."""
        neighbour = spot.before.neighbour
        earlier = None if neighbour is None else self._done.get(neighbour)
        if neighbour is None or earlier is None or not earlier.asks:
            return ""
        if not all(_is_joiner(phrase.text) for phrase in spot.before.phrases):
            return ""
        if set(lineage(neighbour, 2)).isdisjoint(lineage(spot.control, 2)):
            return ""
        if earlier.type in TICK_TYPES or earlier.label in (
            t for _, t in _guesses_within(self.spots[neighbour])
        ):
            return earlier.group
        carried = all(_is_joiner(p.text) for p in self.spots[neighbour].before.phrases[:1])
        return earlier.group if carried and earlier.group else earlier.label

    def _guesses_before(self, spot: Spot) -> Iterator[Guess]:
        options = {option.text for option in spot.field.options}
        free = [p for p in spot.before.phrases if self._is_free(p) and p.text not in options]
        cell = cell_of(spot.control)
        above = "" if cell is None else self._column_heading(spot, cell)
        if above:
            yield _SURE - _wordiness(above), above
        ceiling = _SURE + 1
        for passed, phrase in enumerate(free):
            strength = min(self._strength(phrase, spot, cell) - 0.8 * passed - bool(above), ceiling)
            yield strength, phrase.text
            if strength > _PLAUSIBLE:  # text further off wins only over a hint or a sentence
                ceiling = strength - 0.1

    def _column_heading(self, spot: Spot, cell: Element) -> str:
        """The text of the cell above, if nothing in the control's own row leads up to it."""
        row = cell.getparent()
        if row is None or any(_shares_row(phrase, cell) for phrase in spot.before.phrases[:1]):
            return ""
        if spot.before.neighbour is not None and cell_of(spot.before.neighbour) is cell:
            return ""
        above = cell_above(cell)
        if above is None or self._crowd[above] or self._crowd[row] == self._crowd[cell]:
            return ""
        if any(each.tag in CONTROL_TAGS for each in islice(above.iter(), 20)):
            return ""
        return text if words_of(text := text_of(above)) else ""

    def _strength(self, phrase: Phrase, spot: Spot, cell: Element | None) -> float:
        classes = " ".join(holder.get("class", "") for holder in phrase.holders[:2])
        marked = phrase.within("label", "th", "dt") is not None or _LABEL_CLASS.search(classes)
        strength = _PLAUSIBLE + bool(marked) + phrase.text.rstrip("* ").endswith((":", "：", "?"))
        close = self._is_own(phrase, spot) or phrase.breaks <= 2 or _shares_row(phrase, cell)
        strength += 0.7 if close else -0.3 if cell is not None else -0.7
        strength -= _wordiness(phrase.text) + 1.5 * phrase.outside
        if phrase.within(*HEADINGS) is not None and not self._is_own(phrase, spot):
            strength = min(strength - 0.5, _PLAUSIBLE)
        if phrase.within("a") is not None and not marked:
            strength -= 2
        if _is_hint(phrase.text) or (_HINT_CLASS.search(classes) and not marked):
            strength -= 1.5
        return strength

    def _guesses_after(self, spot: Spot) -> Iterator[Guess]:
        """A floating label, or a word under its box."""
        for phrase in spot.after.phrases[:1]:
            if self._is_free(phrase) and self._is_own(phrase, spot) and not phrase.outside:
                if phrase.within("label") is not None:
                    yield _LIKELY, phrase.text
                elif phrase.within("a") is None and not _is_hint(phrase.text):
                    yield _WEAK - _wordiness(phrase.text), phrase.text

    def _is_own(self, phrase: Phrase, spot: Spot) -> bool:
        """Whether an element holds the phrase and this control, and no other control."""
        own = (each for each in lineage(spot.control, 4) if self._crowd[each] == 1)
        return not set(phrase.holders).isdisjoint(own)

    def _is_free(self, phrase: Phrase) -> bool:
        label = phrase.within("label")
        taken = label is not None and self._captions.is_taken(label)
        return not taken and (phrase.text, phrase.holders[0]) not in self._taken

    def _take(self, phrase: Phrase) -> str:
        self._taken.add((phrase.text, phrase.holders[0]))
        return phrase.text


def _shares_row(phrase: Phrase, cell: Element | None) -> bool:
    beside = None if cell is None else cell_of(phrase.holders[0])
    return beside is not None and cell is not None and beside.getparent() in lineage(cell, 1)


def _guesses_within(spot: Spot) -> Iterator[Guess]:
    """What the control says of itself."""
    control, field = spot.control, spot.field
    if said := _said_by(control, "aria-label"):
        yield _LIKELY + 0.5, said
    if said := _said_by(control, "placeholder", "data-placeholder"):
        yield _WEAK if _is_hint(said) else _PLAUSIBLE + 0.5, said
    if said := _said_by(control, "title"):
        yield _WEAK + 0.6, said
    if field.type in TEXT_TYPES and words_of(field.value):
        cleared = any(control.get(event) for event in ("onfocus", "onclick", "onblur"))
        if cleared or cues_in(field.value) & {"search", "query", "mail", "criterion"}:
            yield _PLAUSIBLE + 0.3 if cleared else _WEAK, squeeze(field.value)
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
        yield (_PLAUSIBLE + 0.3 if "prompt" in cues else _WEAK + 0.5) if named else 0, text
    elif words and (blank or text != written or "search" in cues):
        yield (_PLAUSIBLE if blank else _WEAK + 0.5) + 0.3 * (text != written), text
    elif words and len(words[-1]) > 2 and words[-1] in (field.name or "").lower():
        yield _PLAUSIBLE + 0.3, text


def _said_by(control: Element, *attributes: str) -> str:
    return next((text for name in attributes if (text := squeeze(control.get(name, "")))), "")


def _button_text(button: Element) -> str:
    if button.tag == "button":
        return text_of(button) or _said_by(button, "aria-label", "title", "value")
    return _said_by(button, "value", "alt", "aria-label", "title")


def _wordiness(text: str) -> float:
    """Labels are short, and are not sentences."""
    return min(3.0, max(0, text.count(" ") - 4) * 0.2) + 0.5 * text.endswith((".", "!"))


def _is_hint(text: str) -> bool:
    return text.startswith("(") or "example" in cues_in(text[:8])


def _is_joiner(text: str) -> bool:
    return len(words_of(text)) == 1 and "joiner" in cues_in(text)
