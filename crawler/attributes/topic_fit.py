"""Which topic a form belongs to, from what it asks, what it says and the page around it."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice
from weakref import WeakKeyDictionary

from crawler.attributes.clues import Evidence
from crawler.attributes.lexicon import lexicon_of
from crawler.attributes.matching import FIRM
from crawler.attributes.reconcile import best_matches
from crawler.attributes.topics import Topic
from crawler.attributes.words import Phrases, split_identifier, stem, stems
from crawler.forms.model import BUTTON_TYPES, Form
from crawler.pages.page import Page
from crawler.pages.text import visible_text

ENOUGH = 3.0
RELATED = 0.25  # the weight of a related word, where one of the vocabulary has 1
_TEXT_READ = 20_000  # characters

Scores = defaultdict[str, float]


class TopicJudge:
    def __init__(self, topics: Sequence[Topic]) -> None:
        self.topics = {topic.name: topic for topic in topics}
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
        self._pages: WeakKeyDictionary[Page, Scores] = WeakKeyDictionary()

    def scores(self, form: Form, fields: Sequence[Evidence], page: Page) -> dict[str, float]:
        """A topic fits from `ENOUGH` up."""
        asked, said, around = self._asked(fields), self._said(form, fields), self._around(page)
        return {name: asked[name] + said[name] + around[name] for name in self.topics}

    def _asked(self, fields: Sequence[Evidence]) -> Scores:
        """The topic's attributes that the form has."""
        texts = [c.stems for e in fields for c in (*e.user_view, *e.programmer_view)]
        texts += [choice for evidence in fields for choice in evidence.choice_stems[:6]]
        scores: Scores = defaultdict(float)
        for name in {name for text in texts for name in self._telling.meant(text)}:
            lexicon = lexicon_of(self.topics[name])
            found = {m.attribute for m in best_matches(fields, lexicon) if m and m.score >= FIRM}
            own = [lexicon.own[each] for each in found & lexicon.own.keys()]
            if telling := sum(attribute.telling for attribute in own):
                scores[name] = 1.5 * telling + 0.5 * (len(own) - telling)
        return scores

    def _said(self, form: Form, fields: Sequence[Evidence]) -> Scores:
        """The topic's words in the form's own text and address."""
        buttons = [f"{f.label} {f.value}" for f in form.fields if f.type in BUTTON_TYPES]
        texts = [stems(text[:200]) for text in (form.heading, *buttons)]
        texts += [clue.stems for e in fields for clue in (*e.user_view, *e.programmer_view)]
        texts.append(_address_words(form.action))
        return self._weigh(texts, each=2.0, most=4.0)

    def _around(self, page: Page) -> Scores:
        if page not in self._pages:
            self._pages[page] = self._page_scores(page)
        return self._pages[page]

    def _page_scores(self, page: Page) -> Scores:
        headings = [visible_text(h1) for h1 in islice(page.root.iter("h1"), 2)]
        stated = [page.meta.get(key, "") for key in ("description", "keywords", "og:site_name")]
        named = self._weigh(
            [stems(page.title[:300]), _address_words(page.url)], each=1.5, most=2.25
        )
        told = self._weigh([stems(text[:400]) for text in (*headings, *stated)], each=0.6, most=1.5)

        words = stems(page.text[:_TEXT_READ])
        counts = Counter(
            (phrase, *found) for phrase, all_ in self._words.find(words) for found in all_
        )
        used: Scores = defaultdict(float)
        for (_, name, weight), count in counts.items():
            used[name] += weight * (1 + math.log(count))
        scale = math.sqrt(max(len(words), 150))
        return defaultdict(
            float,
            {n: named[n] + told[n] + min(3.2, 5 * used[n] / scale) for n in self.topics},
        )

    def _weigh(self, texts: Sequence[Sequence[str]], *, each: float, most: float) -> Scores:
        found = {
            (phrase, *m) for text in texts for phrase, all_ in self._words.find(text) for m in all_
        }
        scores: Scores = defaultdict(float)
        for _, name, weight in found:
            scores[name] = min(most, scores[name] + each * weight)
        return scores


def _address_words(url: str) -> list[str]:
    address = url.partition("?")[0]
    if address.startswith("file:"):
        address = address.rpartition("/")[2]  # the folders say nothing of the page
    return list(map(stem, split_identifier(address[:300])))
