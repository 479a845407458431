"""Words as the network's word pieces."""

from functools import lru_cache
from pathlib import Path

from tabverify.scorers.network import load_tokenizer
from tabverify.values import is_year

PIECES_PER_WORD = 3  # a rare name's tail says nothing more, since its match is a feature


class Pieces:
    """Words as word pieces. All years are one piece: which year a word is, is told by its features."""

    def __init__(self, path: Path) -> None:
        self._tokenizer = load_tokenizer(path)
        special = ("[CLS]", "[SEP]", "[UNK]", "[MASK]", "7", "2000")
        self.first, self.separator, self.unknown, self.marker, self.figure, self.year = map(
            self._tokenizer.token_to_id, special
        )
        self.of = lru_cache(maxsize=20_000)(self._encode)

    def _encode(self, word: str) -> tuple[int, ...]:
        if is_year(word):
            return (self.year,)
        ids = self._tokenizer.encode(word[:40], add_special_tokens=False).ids
        return tuple(ids[:PIECES_PER_WORD]) or (self.unknown,)

    def vocabulary(self) -> list[str]:
        return [self._tokenizer.id_to_token(at) for at in range(self._tokenizer.get_vocab_size())]
