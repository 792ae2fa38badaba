"""Make models/word_vectors.npz: common words, the commonest first, each with a short vector.

    pip install sentence-transformers
    python -m models.train_word_vectors

The words are from wordfreq (data CC BY-SA 4.0). The vectors are what two sentence-transformers
models (Apache 2.0) give each word alone. The English model knows more names and brands, so its
space is used, and other languages are carried into it through the multilingual model.
"""

from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer
from wordfreq import top_n_list

from crawler.text import fold

ENGLISH_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_WORDS = 36_000
OTHER_WORDS = {
    "de": 9000,
    "fr": 7000,
    "es": 7000,
    "it": 5000,
    "pt": 5000,
    "nl": 5000,
    "pl": 4000,
    "ru": 4000,
}
BRIDGE_WORDS = 10_000  # English words that both models read, to map one space onto the other
DIMENSIONS = 96
LEVELS = 5  # on each side of zero: so few that the file compresses to about three bits a number


def common_words() -> dict[str, tuple[str, bool]]:
    """For each folded word, its spelling where it is commonest, and whether that is English."""
    ranked = [
        (rank if language == "en" else 4 * rank + 1000, word, language == "en")
        for language, count in ({"en": ENGLISH_WORDS} | OTHER_WORDS).items()
        for rank, word in enumerate(top_n_list(language, count))
        if word.isalpha() and len(word) > 1
    ]
    words: dict[str, tuple[str, bool]] = {}
    for _, word, english in sorted(ranked):
        words.setdefault(fold(word), (word, english))
    return words


def embed(model: str, words: list[str]) -> np.ndarray:
    return SentenceTransformer(model).encode(words, batch_size=256, normalize_embeddings=True)


def in_one_space(english: list[str], others: list[str]) -> tuple[np.ndarray, np.ndarray]:
    target = embed(ENGLISH_MODEL, english)
    source = embed(MULTILINGUAL_MODEL, english[:BRIDGE_WORDS] + others)
    target -= target.mean(axis=0)
    bridge, source = source[:BRIDGE_WORDS], source[BRIDGE_WORDS:]
    bridge, source = bridge - bridge.mean(axis=0), source - source.mean(axis=0)
    ridge = bridge.T @ bridge + np.eye(bridge.shape[1])
    return target, source @ np.linalg.solve(ridge, bridge.T @ target[:BRIDGE_WORDS])


def main() -> None:
    words = common_words()
    is_english = np.array([english for _, english in words.values()])
    spellings = np.array([word for word, _ in words.values()])
    english, others = in_one_space(spellings[is_english].tolist(), spellings[~is_english].tolist())
    axes = np.linalg.eigh(english.T @ english)[1][:, -DIMENSIONS:]
    vectors = np.zeros((len(words), DIMENSIONS))
    vectors[is_english], vectors[~is_english] = english @ axes, others @ axes
    vectors *= LEVELS / np.abs(vectors).max(axis=1, keepdims=True)
    np.savez_compressed(
        Path(__file__).with_name("word_vectors.npz"),
        words=np.frombuffer(" ".join(words).encode(), np.uint8),
        vectors=vectors.round().astype(np.int8),
    )


if __name__ == "__main__":
    main()
