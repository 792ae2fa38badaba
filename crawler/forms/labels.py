"""Each control's label: the explicit one, else the likeliest text near it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from operator import itemgetter

from crawler.forms import layout
from crawler.forms.captions import Captions
from crawler.forms.model import BUTTON_TYPES, TICK_TYPES, Field
from crawler.forms.prompts import (
    LIKELY,
    PLAUSIBLE,
    SURE,
    WEAK,
    Guess,
    button_text,
    first_attribute,
    guesses_within,
    is_hint,
)
from crawler.forms.vocabulary import cues_in, words_of
from crawler.pages.text import CONTROL_TAGS, INLINE, Element

_LONGEST_LABEL = 200
_NEAR_LEVELS = 8
_LABEL_CLASS = re.compile(r"label|lbl|caption", re.I)
_HINT_CLASS = re.compile(r"hint|help|note|example|desc|tip", re.I)


@dataclass(frozen=True)
class ControlContext:
    """A control that a person fills in, with the text on each side and its explicit labels."""

    control: Element
    field: Field
    before: layout.Side
    after: layout.Side
    stated: list[str]


class Labeller:
    """Labels one form's controls in order, so that no text labels two checkboxes or radios."""

    def __init__(self, controls: Sequence[Element], fields: Sequence[Field], captions: Captions):
        self._captions = captions
        self._class_of = cache(lambda holder: holder.get("class", "")[:_LONGEST_LABEL])
        self._pairs = list(zip(controls, fields, strict=True))
        self.contexts = {
            control: ControlContext(
                control,
                field,
                layout.read_side(control, backwards=True),
                layout.read_side(control, backwards=False),
                captions.labels(control),
            )
            for control, field in self._pairs
            if field.asks
        }
        # How many of these controls each element contains.
        self._inside = Counter(
            a for each in self.contexts for a in layout.lineage(each, _NEAR_LEVELS)
        )
        self._last_ticks = {(s.field.type, s.field.name): s for s in self.contexts.values()}
        self._text_follows: dict[tuple[str, str | None], bool] = {}
        self._taken: set[tuple[str, Element]] = set()
        self._done: dict[Element, Field] = {}

    def labelled(self) -> list[Field]:
        """A radio button or checkbox gets its own text as `label`, and its group's as `group`."""
        for control, field in self._pairs:
            if field.type in BUTTON_TYPES:
                field = replace(field, label=button_text(control)[:_LONGEST_LABEL])
            elif field.asks:
                read = self._tick if field.type in TICK_TYPES else self._box
                label, group = read(self.contexts[control])
                field = replace(field, label=label[:_LONGEST_LABEL], group=group[:_LONGEST_LABEL])
            self._done[control] = field
        return list(self._done.values())

    def _tick(self, context: ControlContext) -> tuple[str, str]:
        # Forums give a group's first option two `label`s: the group's heading, and its own.
        last = self._last_ticks[context.field.type, context.field.name]
        of_group = context is not last and len(context.stated) > len(last.stated)
        own = context.stated[1:] if of_group else context.stated
        label = own[0] if own else self._text_beside(context)
        label = label or first_attribute(context.control, "aria-label", "title")
        label = label or context.after.picture
        if of_group:
            return (label, context.stated[0]) if label else (context.stated[0], "")
        strength, heading = max(self._guesses_before(context), default=(0, ""))
        legend = self._captions.group(context.control)
        if strength >= LIKELY or (strength > 0 and not legend):
            return label, heading
        earlier = self._earlier(context, levels=3)
        listed = earlier is not None and earlier.field.type == context.field.type
        return label, legend or (self._done[earlier.control].group if earlier and listed else "")

    def _text_beside(self, context: ControlContext) -> str:
        side = context.after if self._is_text_after(context) else context.before
        if not side.phrases or not self._is_free(phrase := side.phrases[0]):
            return ""
        self._taken.add((phrase.text, phrase.holders[0]))
        return phrase.text

    def _is_text_after(self, context: ControlContext) -> bool:
        """Whether a group's labels follow their controls, judged by the text after the last."""
        key = context.field.type, context.field.name
        if key not in self._text_follows:
            after = self._last_ticks[key].after.phrases[:1]
            before = [p for p in context.before.phrases[:1] if self._is_free(p)]
            if after and before and after[0].breaks >= before[0].breaks:
                follows = after[0].breaks == before[0].breaks and not after[0].text.endswith(":")
            else:
                follows = bool(after)
            self._text_follows[key] = follows
        return self._text_follows[key]

    def _box(self, context: ControlContext) -> tuple[str, str]:
        continued = self._continued_label(context)
        before = sorted(self._guesses_before(context), key=itemgetter(0), reverse=True)
        within = guesses_within(context.control, context.field)
        guesses = [*before, *within, *self._guesses_after(context)]
        guesses += [(WEAK + 0.2, continued), (WEAK - 0.2, context.before.picture)]
        legend = self._captions.group(context.control)
        credible = (guess for guess in guesses if guess[0] > 0 and guess[1])
        _, guessed = max(credible, key=itemgetter(0), default=(0, legend))
        label = context.stated[0] if context.stated else guessed
        over = (text for strength, text in before if strength >= PLAUSIBLE and text != label)
        return label, continued or next(over, legend)

    def _earlier(self, context: ControlContext, levels: int) -> ControlContext | None:
        """The control just before, if an element at most `levels` up holds them both."""
        neighbour = context.before.neighbour
        if neighbour is None or neighbour not in self.contexts or neighbour not in self._done:
            return None
        apart = set(layout.lineage(neighbour, levels)).isdisjoint(
            layout.lineage(context.control, levels)
        )
        return None if apart else self.contexts[neighbour]

    def _continued_label(self, context: ControlContext) -> str:
        """The label of the field before, if this one continues it: "Price [ ] to [ ]"."""
        if (earlier := self._earlier(context, levels=2)) is None:
            return ""
        done = self._done[earlier.control]
        between = context.before.phrases
        if done.type in TICK_TYPES:  # "[x] Priced from [ ]"
            return done.label if [(p.text, p.breaks) for p in between] == [(done.label, 0)] else ""
        if not all(_is_joiner(phrase.text) for phrase in between):
            return ""
        prompts = [text for _, text in guesses_within(earlier.control, done)]
        return done.group if done.label in prompts or _is_joiner(done.label) else done.label

    def _guesses_before(self, context: ControlContext) -> Iterator[Guess]:
        options = {option.text for option in context.field.options}
        # A script's replacement for a select repeats its options.
        free = [p for p in context.before.phrases if self._is_free(p) and p.text not in options]
        cell = layout.cell_of(context.control)
        above = "" if cell is None else self._column_heading(context, cell)
        if above:
            yield SURE - _length_penalty(above), above
        ceiling = SURE + 1
        for passed, phrase in enumerate(free):
            strength = self._strength(phrase, context, cell) - 0.8 * passed - bool(above)
            strength = min(strength, ceiling)
            yield strength, phrase.text
            if strength > PLAUSIBLE:  # text further off wins only over a hint or a sentence
                ceiling = strength - 0.1

    def _column_heading(self, context: ControlContext, cell: Element) -> str:
        """The text of the cell above, unless text precedes the control in its own row."""
        row = cell.getparent()
        if row is None or any(_shares_row(phrase, cell) for phrase in context.before.phrases[:1]):
            return ""
        if (
            context.before.neighbour is not None
            and layout.cell_of(context.before.neighbour) is cell
        ):
            return ""
        above = layout.cell_above(cell)
        if above is None or self._inside[above] or self._inside[row] == self._inside[cell]:
            return ""
        if any(each.tag in CONTROL_TAGS for each in islice(above.iter(), 20)):
            return ""
        return text if words_of(text := layout.text_of(above)) else ""

    def _strength(
        self, phrase: layout.TextRun, context: ControlContext, cell: Element | None
    ) -> float:
        classes = " ".join(map(self._class_of, phrase.holders[:2]))
        marked = phrase.within("label", "th", "dt") is not None or _LABEL_CLASS.search(classes)
        strength = PLAUSIBLE + bool(marked) + phrase.text.rstrip("* ").endswith((":", "：", "?"))
        close = self._is_own(phrase, context) or phrase.breaks <= 2 or _shares_row(phrase, cell)
        strength += 0.7 if close else -0.3 if cell is not None else -0.7
        strength -= _length_penalty(phrase.text) + 1.5 * phrase.outside
        if phrase.within(*layout.HEADINGS) is not None and not self._is_own(phrase, context):
            strength = min(strength - 0.5, PLAUSIBLE)
        if self._is_anothers(phrase, context):
            strength -= 2.5
        if phrase.within("a") is not None and not marked:
            strength -= 2
        if is_hint(phrase.text) or (_HINT_CLASS.search(classes) and not marked):
            strength -= 1.5
        return strength

    def _guesses_after(self, context: ControlContext) -> Iterator[Guess]:
        """A floating label, or a word under its box."""
        for phrase in context.after.phrases[:1]:
            if self._is_free(phrase) and self._is_own(phrase, context) and not phrase.outside:
                if phrase.within("label") is not None:
                    yield LIKELY, phrase.text
                elif phrase.within("a") is None and not is_hint(phrase.text):
                    yield WEAK - _length_penalty(phrase.text), phrase.text

    def _is_own(self, phrase: layout.TextRun, context: ControlContext) -> bool:
        """Whether an element holds the phrase and this control, and no other control."""
        own = (each for each in layout.lineage(context.control, 4) if self._inside[each] == 1)
        return not set(phrase.holders).isdisjoint(own)

    def _is_anothers(self, phrase: layout.TextRun, context: ControlContext) -> bool:
        """Whether a block holds the phrase and the control before, but not this one."""
        mine = layout.lineage(context.control, _NEAR_LEVELS)
        blocks = (
            each for each in phrase.holders[:2] if each.tag != "td" and each.tag not in INLINE
        )
        return any(self._inside[each] and each not in mine for each in blocks)

    def _is_free(self, phrase: layout.TextRun) -> bool:
        label = phrase.within("label")
        taken = label is not None and self._captions.is_taken(label)
        return not taken and (phrase.text, phrase.holders[0]) not in self._taken


def _shares_row(phrase: layout.TextRun, cell: Element | None) -> bool:
    beside = None if cell is None else layout.cell_of(phrase.holders[0])
    return beside is not None and cell is not None and beside.getparent() in layout.lineage(cell, 1)


def _length_penalty(text: str) -> float:
    """A penalty for long text and for sentences, which are seldom labels."""
    return min(3.0, max(0, text.count(" ") - 4) * 0.2) + 0.8 * text.endswith((".", "!"))


def _is_joiner(text: str) -> bool:
    return len(words_of(text)) == 1 and "joiner" in cues_in(text)
