"""Which words of a statement are found in which cells."""

from tabverify.scorers.matching.tokens import STOP_WORDS, stem, terms, tokenize

__all__ = ["STOP_WORDS", "stem", "terms", "tokenize"]
