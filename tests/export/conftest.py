import numpy as np
import pytest


@pytest.fixture(scope="session")
def tiny_bert():
    import torch
    from transformers import BertConfig, BertForSequenceClassification

    def build():
        torch.manual_seed(0)
        sizes = {"vocab_size": 40, "hidden_size": 32, "intermediate_size": 64, "type_vocab_size": 6}
        config = BertConfig(**sizes, num_hidden_layers=2, num_attention_heads=2, attn_implementation="eager")
        return BertForSequenceClassification(config)

    return build


@pytest.fixture(scope="session")
def labelled():
    """Sequences of many lengths, whose label is the half of the vocabulary that they come from."""
    chance = np.random.default_rng(0)
    return [
        (
            {
                "input_ids": chance.integers(1, 20, length) + 20 * (length % 2),
                "attention_mask": np.ones(length, np.int64),
                "token_type_ids": chance.integers(0, 2, length),
            },
            length % 2,
        )
        for length in range(4, 52)
    ]
