"""Which topic a form belongs to, from what it asks, what it says and the page around it."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice
from weakref import WeakKeyDictionary

from crawler.attributes.clues import Evidence
from crawler.attributes.field_words import SLIGHT, VAGUE
from crawler.attributes.lexicon import lexicon_of
from crawler.attributes.matching import Match
from crawler.attributes.reconcile import best_matches
from crawler.attributes.topics import Topic, builtin_topics
from crawler.attributes.words import Phrases, fold, split_identifier, stem, stems
from crawler.forms.model import BUTTON_TYPES, Form
from crawler.net.urls import site_of
from crawler.pages.page import Page
from crawler.pages.text import UNSEEN, visible_text

ENOUGH = 2.4
PLENTY = 3.5  # under this, a topic must also be well ahead of the next
RELATED = 0.25  # the weight of a related word, where one of the vocabulary has 1
_FEW_WORDS = 15
_TEXT_READ = 10_000  # characters

Scores = defaultdict[str, float]


class TopicJudge:
    """Chooses among the built-in topics and one more, which replaces a built-in of its name."""

    def __init__(self, given: Topic) -> None:
        self._favoured = None if given.is_any or given in builtin_topics() else given
        self.topics = {t.name: t for t in (*builtin_topics(), given) if not t.is_any}
        topics = self.topics.values()
        self._words = Phrases(
            (text, (topic.name, weight))
            for topic in topics
            for texts, weight in ((topic.vocabulary, 1.0), (topic.related, RELATED))
            for text in texts
        )
        self._telling = Phrases(
            (text, topic.name)
            for topic in topics
            for attribute in topic.attributes
            if attribute.telling
            for text in (attribute.name, *attribute.words, *attribute.values)
        )
        words = {fold(text) for topic in topics for text in topic.vocabulary}
        # A short word is inside too many others: `cine` ends `medicine`.
        self._in_hosts = sorted(w for w in words if w.isalpha() and len(w) + w.endswith("s") > 4)
        self._pages: WeakKeyDictionary[Page, Scores] = WeakKeyDictionary()

    def topic_of(self, form: Form, fields: Sequence[Evidence], page: Page) -> Topic | None:
        scores = self.scores(form, fields, page)
        # A user's topic may be a corner of a built-in one, whose larger vocabulary would win.
        if self._favoured and scores[self._favoured.name] >= ENOUGH:
            return self._favoured
        best, second = sorted(scores, key=lambda name: -scores[name])[:2]
        ahead = scores[best] >= ENOUGH and scores[second] < 0.7 * scores[best]
        return self.topics[best] if ahead or scores[best] >= PLENTY else None

    def scores(self, form: Form, fields: Sequence[Evidence], page: Page) -> dict[str, float]:
        asked, said, around = self._asked(fields), self._said(form, fields), self._around(page)
        return {
            name: asked[name] + (said[name] + around[name]) * _allowance(topic)
            for name, topic in self.topics.items()
        }

    def _asked(self, fields: Sequence[Evidence]) -> Scores:
        """The topic's attributes that the form has."""
        texts = [c.stems for e in fields for c in (*e.user_view, *e.programmer_view)]
        texts += [choice for evidence in fields for choice in evidence.choice_stems[:6]]
        scores: Scores = defaultdict(float)
        for name in {name for text in texts for name in self._telling.meant(text)}:
            lexicon = lexicon_of(self.topics[name])
            chosen = [match for match in best_matches(fields, lexicon) if match]
            found = {match.attribute for match in chosen if _is_plain(match)}
            own = [lexicon.own[each] for each in found & lexicon.own.keys()]
            if telling := sum(attribute.telling for attribute in own):
                share = sum(match.firm for match in chosen) / len(fields)
                scores[name] = (1.4 * telling + 0.5 * (len(own) - telling)) * min(1, 0.3 + share)
        return scores

    def _said(self, form: Form, fields: Sequence[Evidence]) -> Scores:
        """The topic's words in the form's own text and address."""
        buttons = [f"{f.label} {f.value}" for f in form.fields if f.type in BUTTON_TYPES]
        texts = [stems(text[:200]) for text in (form.heading, *buttons)]
        texts += [clue.stems for e in fields for clue in (*e.user_view, *e.programmer_view)]
        here = set(_address_words(form.page_url))
        texts.append([word for word in _address_words(form.action) if word not in here])
        return self._weigh(texts, each=2.0, most=4.0)

    def _around(self, page: Page) -> Scores:
        if page not in self._pages:
            self._pages[page] = self._page_scores(page)
        return self._pages[page]

    def _page_scores(self, page: Page) -> Scores:
        headings = [visible_text(h1) for h1 in islice(page.root.iter("h1"), 2)]
        stated = [page.meta.get(key, "") for key in ("description", "keywords", "og:site_name")]
        site = self._weigh([self._site_words(page.url)], each=1.7, most=1.7)
        title = self._weigh(
            [stems(page.title[:300]), _address_words(page.url)], each=1.5, most=2.25
        )
        told = self._weigh([stems(text[:400]) for text in (*headings, *stated)], each=0.6, most=1.5)

        words = stems(_opening_text(page))
        counts = Counter(
            (phrase, *found) for phrase, all_ in self._words.find(words) for found in all_
        )
        used: Scores = defaultdict(float)
        for (_, name, weight), count in counts.items():
            used[name] += weight * (1 + math.log(count))
        scale = math.sqrt(max(len(words), 150))
        return defaultdict(
            float,
            {
                n: max(site[n], title[n]) + told[n] + min(3.2, 5 * used[n] / scale)
                for n in self.topics
            },
        )

    def _site_words(self, url: str) -> list[str]:
        """With the words that a host's name runs together, as in `cheapflights`."""
        labels = split_identifier(site_of(url))
        host = f" {' '.join(labels)} "
        inside = [w for w in self._in_hosts if w in host and (f" {w}" in host or f"{w} " in host)]
        return list(map(stem, labels + inside))

    def _weigh(self, texts: Sequence[Sequence[str]], *, each: float, most: float) -> Scores:
        found = {
            (phrase, *m) for text in texts for phrase, all_ in self._words.find(text) for m in all_
        }
        scores: Scores = defaultdict(float)
        for _, name, weight in found:
            scores[name] = min(most, scores[name] + each * weight)
        return scores


def _opening_text(page: Page) -> str:
    """The start of the page's text. `page.text` reads all of it, and is slower for being exact."""
    pieces, size = [], 0
    for element in page.root.iter():
        text = None if element.tag in UNSEEN else element.text
        for piece in (text, element.tail):
            if piece and (piece := piece.strip()):
                pieces.append(piece)
                size += len(piece)
        if size > _TEXT_READ:
            break
    return " ".join(pieces)[:_TEXT_READ]


def _allowance(topic: Topic) -> float:
    """A topic made from a few words cannot show many of them on a page."""
    return 1.4 if len(topic.vocabulary) < _FEW_WORDS else 1.0


def _is_plain(match: Match) -> bool:
    """Whether the field names the attribute in words that other topics would not use."""
    words = set(stems(f"{match.user_word} {match.programmer_word}"))
    return match.firm and (match.by_options or bool(words - VAGUE - SLIGHT))


def _address_words(url: str) -> list[str]:
    return list(map(stem, split_identifier(url.partition("?")[0][:300])))
