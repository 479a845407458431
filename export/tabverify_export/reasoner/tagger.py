"""Train the tagging network and export it."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from optimum.exporters.onnx.model_configs import BertOnnxConfig
from transformers import AutoModelForTokenClassification

from tabverify.reasoner.syntax import DIRECTIONS, MEASURES, QUANTIFIERS, RELATIONS, ROLES
from tabverify.reasoner.tagger import N_FLAGS, OUTPUTS, WordEncoder, feeds
from tabverify.runtime.session import Session
from tabverify_export import graphs
from tabverify_export.errors import ExportError
from tabverify_export.exporter import FP32_TOLERANCE, MIN_AGREEMENT, trace
from tabverify_export.reasoner.variation import Sentence, Variations
from tabverify_export.trainer import Features, Settings, train

BASE = "sentence-transformers/all-MiniLM-L6-v2"
SETTINGS = Settings(learning_rate=2.5e-4, batch_size=32, shuffle=False, bf16=True, freeze_embeddings=False)
EPOCHS = 9
GAIN = 4.0  # the new output layer has far to go, and learns this much faster than the encoder


class _WithLoss(torch.nn.Module):
    """Cross-entropy on each output. A target is stored plus one, so that padding means "no target"."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, targets: torch.Tensor, **inputs: torch.Tensor) -> dict[str, torch.Tensor]:
        logits = GAIN * self.model(**inputs).logits.float().flatten(0, 1)
        targets = targets.flatten(0, 1) - 1
        losses = [
            torch.nn.functional.cross_entropy(
                part, targets[:, n], ignore_index=-1, reduction="sum", label_smoothing=0.01
            )
            for n, part in enumerate(logits.split(list(OUTPUTS.values()), dim=1))
        ]
        weights = {"role": 2.0, "opens": 2.0, "absent": 0.5, "negated": 2.0}
        total = sum(weights.get(name, 1.0) * loss for name, loss in zip(OUTPUTS, losses, strict=True))
        return {"loss": total / (targets[:, 0] >= 0).sum()}


def features(sentence: Sentence, encoder: WordEncoder) -> dict[str, np.ndarray]:
    ids, flags, firsts = encoder.inputs(
        [encoder.pieces(w.text) for w in sentence], [w.flag for w in sentence]
    )
    targets = np.zeros((len(ids), len(OUTPUTS)), np.int64)
    for word, at in zip(sentence, firsts, strict=True):
        head, inside = word.head, bool(word.role)
        wanted = {
            "role": ROLES.index(word.role),
            "begins": word.begins if inside else None,
            "relation": RELATIONS.index(word.relation) if inside else None,
            "absent": word.absent,
            "opens": word.opens,
            "measure": MEASURES.index(head.measure),
            "quantifier": QUANTIFIERS.index(head.quantifier),
            "direction": DIRECTIONS.index(head.direction),
            "negated": head.negated,
        }
        targets[at] = [0 if (target := wanted[name]) is None else target + 1 for name in OUTPUTS]
    return {**feeds(ids, flags), "targets": targets}


def train_tagger(
    sources: Sequence[Sequence[Sentence]], encoder: WordEncoder, kept: list[int], checkpoint: Path
) -> Any:
    """Train on fresh variations of every sentence in each epoch."""
    chance = random.Random(SETTINGS.seed)
    varied = [(Variations(sentences, chance), sentences) for sentences in sources]
    data: list[tuple[Features, int]] = []
    for _ in range(EPOCHS):
        epoch = [variations.vary(one) for variations, sentences in varied for one in sentences]
        data += [(features(one, encoder), 0) for one in chance.sample(epoch, len(epoch))]

    torch.manual_seed(SETTINGS.seed)
    model = AutoModelForTokenClassification.from_pretrained(
        BASE, num_labels=sum(OUTPUTS.values()), attn_implementation="eager", attention_probs_dropout_prob=0.0
    )
    layer, embedding = model.bert.embeddings, torch.nn.Embedding.from_pretrained
    # A flag is four bits, and starts as the sum of a small vector for each.
    bits = torch.tensor(
        [[flag >> bit & 1 for bit in range(4)] for flag in range(N_FLAGS)], dtype=torch.float32
    )
    flags = layer.token_type_embeddings.weight.detach()[0] + 0.015 * bits @ torch.randn(
        4, model.config.hidden_size
    )
    layer.token_type_embeddings = embedding(flags, freeze=False)
    layer.word_embeddings = embedding(layer.word_embeddings.weight.detach()[kept], freeze=False)
    model.config.vocab_size, model.config.type_vocab_size = len(kept), N_FLAGS
    train(_WithLoss(model), data, SETTINGS, checkpoint)
    for parameter in model.classifier.parameters():
        parameter.data *= GAIN
    return model


@torch.no_grad()
def export_tagger(model: Any, folder: Path, exact: Path, samples: Sequence[Features]) -> dict[str, float]:
    """Write the int8 and CUDA graphs, and the fp32 one to `exact`; check all three against PyTorch."""
    inputs = [{name: array[None] for name, array in one.items() if name != "targets"} for one in samples]
    expected = [
        model(**{name: torch.from_numpy(x) for name, x in one.items()}).logits[0].numpy() for one in inputs
    ]

    def logits(graph: str) -> list[np.ndarray]:
        session = Session(folder / graph)
        return [session.run({name: one[name] for name in session.inputs})[0][0] for one in inputs]

    def agreement(graph: str) -> float:
        roles = len(ROLES)
        same = [
            a[:, :roles].argmax(1) == b[:, :roles].argmax(1)
            for a, b in zip(logits(graph), expected, strict=True)
        ]
        return float(np.concatenate(same).mean())

    fused = trace(model, BertOnnxConfig(model.config, "token-classification"))
    graphs.write_fp32(fused, folder)
    error = max(float(np.abs(a - b).max()) for a, b in zip(logits(graphs.GRAPH), expected, strict=True))
    exact.mkdir(parents=True, exist_ok=True)
    graphs.write_fp32(fused, exact)
    graphs.write_int8(fused, folder)
    report = {"fp32_logit_error": error, "int8_role_agreement": agreement(graphs.GRAPH)}
    report["cuda_graph_role_agreement_on_cpu"] = agreement(graphs.CUDA_GRAPH)
    if error > FP32_TOLERANCE or min(list(report.values())[1:]) < MIN_AGREEMENT:
        raise ExportError(f"the tagger's graphs differ from PyTorch: {report}")
    return report
