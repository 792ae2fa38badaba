"""URL ranking: how likely a link is to lead to a new form, learned as the crawl goes."""

import json
import re
from typing import Any

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import SGDClassifier

from crawler.attributes.topics import Topic
from crawler.ranking.model import Lead
from crawler.resources import MODELS

_BATCH = 64
_MAX_WEIGHTS = 5000
_WORD = re.compile(r"[^\W\d_]{2,}")


class LinkRanker:
    """A logistic model over a link's features, shared by all the sites of a crawl."""

    def __init__(self, topic: Topic, state: dict[str, Any] | None = None) -> None:
        self._weights: dict[str, float] = json.loads((MODELS / "links.json").read_bytes())
        self._weights |= {word: 1.0 for word in topic.vocabulary}
        self._weights |= (state or {}).get("weights", {})
        self._batch: list[tuple[Lead, bool]] = []

    def score(self, lead: Lead) -> float:
        """The log odds that the lead's page has a new form."""
        return sum(self._weights.get(name, 0.0) for name in _features(lead))

    def learn(self, lead: Lead, paid: bool) -> None:
        self._batch.append((lead, paid))
        if len(self._batch) < _BATCH:
            return
        batch, self._batch = self._batch, []
        columns = DictVectorizer(sparse=False)
        rows = columns.fit_transform([dict.fromkeys(_features(lead), 1) for lead, _ in batch])
        model = SGDClassifier(
            "log_loss", learning_rate="constant", eta0=0.1, shuffle=False, fit_intercept=False
        )
        model.coef_ = np.array([[self._weights.get(n, 0.0) for n in columns.feature_names_]])
        model.intercept_ = np.zeros(1)
        model.partial_fit(rows, [paid for _, paid in batch], classes=[False, True])
        self._weights.update(zip(columns.feature_names_, model.coef_[0].tolist(), strict=True))
        if len(self._weights) > _MAX_WEIGHTS:
            strongest = sorted(self._weights.items(), key=lambda item: -abs(item[1]))
            self._weights = dict(strongest[: _MAX_WEIGHTS // 2])

    def state(self) -> dict[str, Any]:
        return {"weights": dict(self._weights)}


def _features(lead: Lead) -> list[str]:
    path = lead.url.split("/", 3)[3]
    words = dict.fromkeys(_WORD.findall(f"{lead.anchor} {path}".lower()))
    return ["#bias", f"#{lead.source}", f"#folders{min(path.count('/'), 3)}", *words]
