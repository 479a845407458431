"""Builds the engine's list of stems, which spares it the stemmer for common words."""

from collections.abc import Iterable
from pathlib import Path

from tabverify.scorers.matching.tokens import porter


def write_stems(wordnet: Path, vocabulary: Iterable[str], out: Path) -> None:
    """List each word with the stem of its lemma. `wordnet` holds WordNet's irregular forms (*.exc).

    Adjectives keep their degree, since "best" and "better" claim different things.
    """
    lemmas: dict[str, str] = {}
    for part in ("verb", "noun"):
        for line in (wordnet / f"{part}.exc").read_text("utf-8").splitlines():
            form, lemma, *_ = line.split()
            if form.isalpha() and lemma.isalpha():
                lemmas.setdefault(form, lemma)
    stem = porter()
    words = {word for word in vocabulary if word.isascii() and word.isalpha()}
    words |= {form for form, lemma in lemmas.items() if stem(form) != stem(lemma)}
    out.write_text("".join(f"{word} {stem(lemmas.get(word, word))}\n" for word in sorted(words)), "utf-8")
