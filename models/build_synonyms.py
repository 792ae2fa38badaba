"""Write `synonyms.tsv`: what NLTK's WordNet reader says of each everyday English noun.

Run it from the project's root: `.venv/bin/python models/build_synonyms.py`.
"""

from wordfreq import top_n_list

from crawler.attributes.synonyms import TABLE
from crawler.attributes.wordnet import wordnet_synonyms
from crawler.attributes.wordnet_index import FOLDER, noun_senses

COMMONEST_WORDS = 40_000


def main() -> None:
    words = {word for word in top_n_list("en", COMMONEST_WORDS) if word.isalpha()}
    nouns = {word for word in words if noun_senses(word)}
    nouns |= {other for noun in nouns for other in wordnet_synonyms(noun) if " " in other}
    licence = (FOLDER / "LICENSE").read_text(encoding="utf-8").splitlines()
    lines = ["# Made from WordNet 3.0 by build_synonyms.py. WordNet's licence follows.", "#"]
    lines += [f"# {line}".rstrip() for line in licence]
    lines += [f"{noun}\t{','.join(wordnet_synonyms(noun))}".rstrip() for noun in sorted(nouns)]
    TABLE.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
