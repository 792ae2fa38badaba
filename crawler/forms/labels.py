"""What a person calls each control: the stated label, else the likeliest text near it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from operator import itemgetter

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
from crawler.forms.model import BUTTON_TYPES, TICK_TYPES, Field
from crawler.forms.prompts import (
    LIKELY,
    PLAUSIBLE,
    SURE,
    WEAK,
    Guess,
    button_text,
    guesses_within,
    is_hint,
    said_by,
)
from crawler.forms.vocabulary import cues_in, words_of
from crawler.pages.text import CONTROL_TAGS, INLINE, Element

_LONGEST_LABEL = 200
_NEAR_LEVELS = 8
_LABEL_CLASS = re.compile(r"label|lbl|caption", re.I)
_HINT_CLASS = re.compile(r"hint|help|note|example|desc|tip", re.I)


@dataclass(frozen=True)
class Spot:
    """A control that a person fills in, and what is round it."""

    control: Element
    field: Field
    before: Side
    after: Side
    stated: list[str]


class Labeller:
    """Labels one form's controls, in order: text that one has taken is not the next one's."""

    def __init__(self, controls: Sequence[Element], fields: Sequence[Field], captions: Captions):
        self._captions = captions
        self._class_of = cache(lambda holder: holder.get("class", "")[:_LONGEST_LABEL])
        self._pairs = list(zip(controls, fields, strict=True))
        self.spots = {
            control: Spot(
                control,
                field,
                read_side(control, backwards=True),
                read_side(control, backwards=False),
                captions.labels(control),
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
                field = replace(field, label=button_text(control)[:_LONGEST_LABEL])
            elif field.asks:
                read = self._tick if field.type in TICK_TYPES else self._box
                label, group = read(self.spots[control])
                field = replace(field, label=label[:_LONGEST_LABEL], group=group[:_LONGEST_LABEL])
            self._done[control] = field
        return list(self._done.values())

    def _tick(self, spot: Spot) -> tuple[str, str]:
        # Forums tie a group's heading to its first option with a `label`, beside the option's own.
        last = self._last_ticks[spot.field.type, spot.field.name]
        of_group = spot is not last and len(spot.stated) > len(last.stated)
        own = spot.stated[1:] if of_group else spot.stated
        label = own[0] if own else self._text_beside(spot)
        label = label or said_by(spot.control, "aria-label", "title") or spot.after.picture
        if of_group:
            return (label, spot.stated[0]) if label else (spot.stated[0], "")
        strength, heading = max(self._guesses_before(spot), default=(0, ""))
        legend = self._captions.group(spot.control)
        if strength >= LIKELY or (strength > 0 and not legend):
            return label, heading
        earlier = self._earlier(spot, levels=3)
        listed = earlier is not None and earlier.field.type == spot.field.type
        return label, legend or (self._done[earlier.control].group if earlier and listed else "")

    def _text_beside(self, spot: Spot) -> str:
        side = spot.after if self._is_text_after(spot) else spot.before
        if not side.phrases or not self._is_free(phrase := side.phrases[0]):
            return ""
        self._taken.add((phrase.text, phrase.holders[0]))
        return phrase.text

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
        before = sorted(self._guesses_before(spot), key=itemgetter(0), reverse=True)
        guesses = [*before, *guesses_within(spot.control, spot.field), *self._guesses_after(spot)]
        guesses += [(WEAK + 0.2, lead), (WEAK - 0.2, spot.before.picture)]
        legend = self._captions.group(spot.control)
        credible = (guess for guess in guesses if guess[0] > 0 and guess[1])
        _, guessed = max(credible, key=itemgetter(0), default=(0, legend))
        label = spot.stated[0] if spot.stated else guessed
        over = (text for strength, text in before if strength >= PLAUSIBLE and text != label)
        return label, lead or next(over, legend)

    def _earlier(self, spot: Spot, levels: int) -> Spot | None:
        """The control just before, if an element at most `levels` up holds them both."""
        neighbour = spot.before.neighbour
        if neighbour is None or neighbour not in self.spots or neighbour not in self._done:
            return None
        apart = set(lineage(neighbour, levels)).isdisjoint(lineage(spot.control, levels))
        return None if apart else self.spots[neighbour]

    def _lead(self, spot: Spot) -> str:
        """The heading of the field before, if this one carries it on: "Price [ ] to [ ]"."""
        if (earlier := self._earlier(spot, levels=2)) is None:
            return ""
        done = self._done[earlier.control]
        between = spot.before.phrases
        if done.type in TICK_TYPES:  # "[x] Priced from [ ]"
            return done.label if [(p.text, p.breaks) for p in between] == [(done.label, 0)] else ""
        if not all(_is_joiner(phrase.text) for phrase in between):
            return ""
        prompts = [text for _, text in guesses_within(earlier.control, done)]
        return done.group if done.label in prompts or _is_joiner(done.label) else done.label

    def _guesses_before(self, spot: Spot) -> Iterator[Guess]:
        options = {option.text for option in spot.field.options}
        # A script's stand-in for a select repeats its options.
        free = [p for p in spot.before.phrases if self._is_free(p) and p.text not in options]
        cell = cell_of(spot.control)
        above = "" if cell is None else self._column_heading(spot, cell)
        if above:
            yield SURE - _wordiness(above), above
        ceiling = SURE + 1
        for passed, phrase in enumerate(free):
            strength = min(self._strength(phrase, spot, cell) - 0.8 * passed - bool(above), ceiling)
            yield strength, phrase.text
            if strength > PLAUSIBLE:  # text further off wins only over a hint or a sentence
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
        classes = " ".join(map(self._class_of, phrase.holders[:2]))
        marked = phrase.within("label", "th", "dt") is not None or _LABEL_CLASS.search(classes)
        strength = PLAUSIBLE + bool(marked) + phrase.text.rstrip("* ").endswith((":", "：", "?"))
        close = self._is_own(phrase, spot) or phrase.breaks <= 2 or _shares_row(phrase, cell)
        strength += 0.7 if close else -0.3 if cell is not None else -0.7
        strength -= _wordiness(phrase.text) + 1.5 * phrase.outside
        if phrase.within(*HEADINGS) is not None and not self._is_own(phrase, spot):
            strength = min(strength - 0.5, PLAUSIBLE)
        if self._is_anothers(phrase, spot):
            strength -= 2.5
        if phrase.within("a") is not None and not marked:
            strength -= 2
        if is_hint(phrase.text) or (_HINT_CLASS.search(classes) and not marked):
            strength -= 1.5
        return strength

    def _guesses_after(self, spot: Spot) -> Iterator[Guess]:
        """A floating label, or a word under its box."""
        for phrase in spot.after.phrases[:1]:
            if self._is_free(phrase) and self._is_own(phrase, spot) and not phrase.outside:
                if phrase.within("label") is not None:
                    yield LIKELY, phrase.text
                elif phrase.within("a") is None and not is_hint(phrase.text):
                    yield WEAK - _wordiness(phrase.text), phrase.text

    def _is_own(self, phrase: Phrase, spot: Spot) -> bool:
        """Whether an element holds the phrase and this control, and no other control."""
        own = (each for each in lineage(spot.control, 4) if self._crowd[each] == 1)
        return not set(phrase.holders).isdisjoint(own)

    def _is_anothers(self, phrase: Phrase, spot: Spot) -> bool:
        """Whether a block holds the phrase and the control before, but not this one."""
        mine = lineage(spot.control, _NEAR_LEVELS)
        blocks = (
            each for each in phrase.holders[:2] if each.tag != "td" and each.tag not in INLINE
        )
        return any(self._crowd[each] and each not in mine for each in blocks)

    def _is_free(self, phrase: Phrase) -> bool:
        label = phrase.within("label")
        taken = label is not None and self._captions.is_taken(label)
        return not taken and (phrase.text, phrase.holders[0]) not in self._taken


def _shares_row(phrase: Phrase, cell: Element | None) -> bool:
    beside = None if cell is None else cell_of(phrase.holders[0])
    return beside is not None and cell is not None and beside.getparent() in lineage(cell, 1)


def _wordiness(text: str) -> float:
    """Labels are short, and are not sentences."""
    return min(3.0, max(0, text.count(" ") - 4) * 0.2) + 0.8 * text.endswith((".", "!"))


def _is_joiner(text: str) -> bool:
    return len(words_of(text)) == 1 and "joiner" in cues_in(text)
