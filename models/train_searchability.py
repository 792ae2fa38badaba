"""Train the searchability model, report on it, and write it to `searchability.json`.

    pip install --no-deps --target build/corpus formasaurus==0.10.0
    python models/train_searchability.py build/corpus/formasaurus/data

See docs/forms.md.
"""

import argparse
import json
import zlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from searchability_examples import Example, formasaurus_examples, labelled_examples, own_examples
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, precision_recall_fscore_support

from crawler.forms.searchability import MODEL_FILE, SEARCHABLE_FROM

FOLDS = 10
INVERSE_PENALTY = 1.0
FEWEST_HOSTS = 3  # a word of fewer hosts says more about those hosts than about forms

Weights = tuple[float, dict[str, float]]
Numbers = NDArray[np.float64]


def fit(examples: Sequence[Example]) -> Weights:
    hosts = defaultdict(set)
    for example in examples:
        for name in example.features:
            hosts[name].add(example.host)
    rows = [
        {name: value for name, value in each.features.items() if len(hosts[name]) >= FEWEST_HOSTS}
        for each in examples
    ]
    vectorizer = DictVectorizer()
    model = LogisticRegression(C=INVERSE_PENALTY, max_iter=2000)
    model.fit(vectorizer.fit_transform(rows), [each.searchable for each in examples])
    return model.intercept_[0], dict(zip(vectorizer.feature_names_, model.coef_[0], strict=True))


def held_out_log_odds(examples: Sequence[Example]) -> Numbers:
    """Each example's score from a model that saw nothing of its host."""
    folds = [zlib.crc32(example.host.encode()) % FOLDS for example in examples]
    scores = np.zeros(len(examples))
    for fold in set(folds):
        bias, weights = fit(
            [each for each, its in zip(examples, folds, strict=True) if its != fold]
        )
        for at, example in enumerate(examples):
            if folds[at] == fold:
                found = example.features.items()
                scores[at] = bias + sum(weights.get(name, 0) * value for name, value in found)
    return scores


def calibration(scores: Numbers, truth: NDArray[np.bool_]) -> tuple[float, float]:
    """Platt scaling: the slope and shift that make held-out scores into true log-odds."""
    model = LogisticRegression(C=1e6).fit(scores.reshape(-1, 1), truth)
    return model.coef_[0][0], model.intercept_[0]


def report(name: str, chances: Numbers, truth: NDArray[np.bool_]) -> str:
    predicted = chances >= SEARCHABLE_FROM
    precision, recall, f1, _ = precision_recall_fscore_support(truth, predicted, average="binary")
    return (
        f"{name}: {len(truth)} forms, precision {precision:.3f}, recall {recall:.3f},"
        f" F1 {f1:.3f}, Brier score {brier_score_loss(truth, chances):.3f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the searchability model.")
    parser.add_argument("formasaurus", type=Path, help="the data folder of formasaurus 0.10.0")
    parser.add_argument(
        "--labels", type=Path, action="append", default=[], help="more labelled forms: JSON Lines"
    )
    parser.add_argument("--output", type=Path, default=MODEL_FILE)
    parser.add_argument("--misses", action="store_true", help="list the held-out mistakes")
    options = parser.parse_args()

    examples = [*formasaurus_examples(options.formasaurus), *own_examples()]
    examples += [example for path in options.labels for example in labelled_examples(path)]
    truth = np.array([example.searchable for example in examples])
    sources = np.array([example.source for example in examples])
    scores = held_out_log_odds(examples)
    slope, shift = calibration(scores, truth)
    chances = 1 / (1 + np.exp(-(slope * scores + shift)))
    for source in dict.fromkeys(sources):
        print(report(source, chances[sources == source], truth[sources == source]))
    for example, chance in zip(examples, chances, strict=True):
        if options.misses and (chance >= SEARCHABLE_FROM) != example.searchable:
            print(f"{chance:.2f} {example.source} {example.where}")

    bias, weights = fit(examples)
    scaled = {name: round(slope * weight, 3) for name, weight in sorted(weights.items())}
    model = {
        "bias": round(slope * bias + shift, 3),
        "weights": {name: weight for name, weight in scaled.items() if abs(weight) >= 0.01},
    }
    options.output.write_text(json.dumps(model, indent=0, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main()
