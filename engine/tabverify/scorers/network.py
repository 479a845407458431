"""What the transformer members share: a tokenizer, and logits turned into named probabilities."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from tabverify.runtime.bundle import Member
from tabverify.runtime.session import Feeds


def load_tokenizer(path: Path) -> Tokenizer:
    """A tokenizer that neither pads nor cuts, and reads "[SEP]" in a user's text as plain text."""
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer


def softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(-1, keepdims=True), dtype=np.float64)
    return powers / powers.sum(-1, keepdims=True)


class Network:
    """A member's model.onnx, whose outputs are named by its "labels" option."""

    def __init__(self, member: Member) -> None:
        self.labels: list[str] = list(member.options["labels"])
        self.session = member.session("model.onnx")

    def probabilities(self, sequences: Sequence[Feeds]) -> list[dict[str, float]]:
        if not sequences:
            return []
        rows = softmax(self.session.run_sequences(sequences)).tolist()
        return [dict(zip(self.labels, row, strict=True)) for row in rows]
