"""Whether a form searches a database: a logistic model, which `models/` trains and holds."""

import json
import math
from functools import cache

from crawler.forms.features import FormEvidence, features
from crawler.resources import MODELS

SEARCHABLE_FROM = 0.5
MODEL_FILE = MODELS / "searchability.json"


def search_probability(evidence: FormEvidence) -> float:
    if not any(field.asks for field in evidence.fields):
        return 0.0
    bias, weights = _model()
    found = features(evidence).items()
    log_odds = bias + math.fsum(weights.get(name, 0.0) * value for name, value in found)
    return round((1 + math.tanh(log_odds / 2)) / 2, 4)


@cache
def _model() -> tuple[float, dict[str, float]]:
    model = json.loads(MODEL_FILE.read_text("utf-8"))
    return model["bias"], model["weights"]
