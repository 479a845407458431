"""A smaller WordPiece vocabulary, since word embeddings are half of a small BERT."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from transformers import AutoTokenizer

_FIRST_IDEOGRAPH = "\u2e80"


def write_pruned_tokenizer(
    base_name: str, texts: Iterable[str], size: int, path: Path, revision: str | None = None
) -> list[int]:
    """Write a tokenizer.json with the `size` tokens that `texts` need most, and return their old ids."""
    base = AutoTokenizer.from_pretrained(base_name, revision=revision).backend_tokenizer
    spec = json.loads(base.to_str())
    vocabulary = spec["model"]["vocab"]
    uses = Counter(id for text in dict.fromkeys(texts) for id in base.encode(text).ids)
    # Everything up to the last special token stays, so that the ids in the rest of the file stay right.
    fixed = max(token["id"] for token in spec["added_tokens"])

    def priority(token: str) -> tuple[bool, float]:
        id = vocabulary[token]
        spells = len(token.removeprefix("##")) == 1 and token[-1] < _FIRST_IDEOGRAPH
        # BERT's ids follow frequency in general text, which covers what the texts never say.
        return id <= fixed or spells, uses[id] + 20_000 / (id + 1)

    useful = [token for token, id in vocabulary.items() if id <= fixed or not token.startswith("[unused")]
    kept = sorted(vocabulary[token] for token in sorted(useful, key=priority, reverse=True)[:size])
    spec["model"]["vocab"] = {base.id_to_token(old): new for new, old in enumerate(kept)}
    path.write_text(json.dumps(spec, separators=(",", ":")), "utf-8")
    return kept
