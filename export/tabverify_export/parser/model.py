"""The network: a small BERT over the text and the labels, and a decoder that writes one program for each
figure.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tabverify.parse.decoding import DEPTHS, POINTER, START, STATE
from tabverify.parse.encoding import FEATURES
from tabverify.parse.grammar import KINDS, OPERATORS

WIDTH, HEADS, POSITIONS = 384, 12, 512
DECODER, DECODER_HEADS = STATE, 4
DROPOUT = 0.12


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.qkv, self.mixed = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.up, self.down = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.first_norm, self.second_norm = nn.LayerNorm(WIDTH, 1e-12), nn.LayerNorm(WIDTH, 1e-12)
        self.drop = nn.Dropout(DROPOUT)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        query, key, value = self.qkv(states).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        if states.is_cuda:
            mixed = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None])
        else:  # the fused operator's gradient is several times slower on a CPU
            bias = torch.where(mask, 0.0, -1e4).to(query.dtype)[:, None, None]
            mixed = ((query * query.shape[-1] ** -0.5) @ key.transpose(2, 3) + bias).softmax(-1) @ value
        mixed = mixed.transpose(1, 2).flatten(2)
        states = self.first_norm(states + self.drop(self.mixed(mixed)))
        return self.second_norm(states + self.drop(self.down(functional.gelu(self.up(states)))))


class Reader(nn.Module):
    """For each piece, the decoder's four vectors, and last the logit that the table does not back
    its word.
    """

    def __init__(self, vocabulary: int, layers: int) -> None:
        super().__init__()
        self.pieces, self.positions = nn.Embedding(vocabulary, WIDTH), nn.Embedding(POSITIONS, WIDTH)
        self.pieces.requires_grad_(False)  # so a word that training never saw stays near its synonyms
        self.features = nn.Embedding(sum(FEATURES.values()), WIDTH)
        nn.init.normal_(self.features.weight, std=0.01)
        self.norm, self.drop = nn.LayerNorm(WIDTH, 1e-12), nn.Dropout(DROPOUT)
        self.layers = nn.ModuleList(Layer() for _ in range(layers))
        # After every other layer, a label and the words that name it see each other without having to search.
        self.ties = nn.ModuleList(nn.Linear(WIDTH, WIDTH, bias=False) for _ in range(layers // 2))
        for weight in self.ties.parameters():
            nn.init.zeros_(weight)
        self.memory = nn.Linear(WIDTH, 4 * DECODER + 1)

    def forward(self, ids: Tensor, features: Tensor, ties: Tensor, mask: Tensor) -> Tensor:
        # A product with the counts, as an embedding's gradient is slow for the few rows that every piece
        # uses.
        counts = torch.zeros(*ids.shape, self.features.num_embeddings, device=ids.device).scatter_(
            2, features, 1.0
        )
        states = self.pieces(ids) + self.positions.weight[: ids.shape[1]] + counts @ self.features.weight
        states = self.drop(self.norm(states))
        for at, layer in enumerate(self.layers):
            states = layer(states, mask)
            if at % 2:
                states = states + self.ties[at // 2](ties.to(states.dtype) @ states)
        return self.memory(states)


class Glance(nn.Module):
    """One look at the text and the labels."""

    def __init__(self) -> None:
        super().__init__()
        self.query, self.mixed = nn.Linear(DECODER, DECODER), nn.Linear(DECODER, DECODER)
        self.up, self.down = nn.Linear(DECODER, 2 * DECODER), nn.Linear(2 * DECODER, DECODER)
        self.first_norm, self.second_norm = nn.LayerNorm(DECODER), nn.LayerNorm(DECODER)
        self.drop = nn.Dropout(DROPOUT)

    def forward(self, states: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None) -> Tensor:
        size = DECODER // DECODER_HEADS
        query = self.query(states).reshape(states.shape[0], -1, DECODER_HEADS, size).transpose(1, 2)
        scores = query @ keys * size**-0.5
        seen = (scores if bias is None else scores + bias).softmax(-1).to(values.dtype) @ values
        states = self.first_norm(states + self.drop(self.mixed(seen.transpose(1, 2).flatten(2))))
        return self.second_norm(states + self.drop(self.down(self.up(states).relu())))


class Writer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.steps = nn.Embedding(START + 1, DECODER)
        self.wanted = nn.Embedding(len(KINDS) * DEPTHS, DECODER)
        nn.init.normal_(self.wanted.weight, std=0.3)
        self.anchor = nn.Linear(DECODER, DECODER)
        self.recurrence = nn.GRU(DECODER, DECODER, batch_first=True)
        self.glances = nn.ModuleList(Glance() for _ in range(2))
        self.operators, self.pointer = nn.Linear(DECODER, len(OPERATORS)), nn.Linear(DECODER, DECODER)

    def inputs(self, steps: Tensor, wanted: Tensor, pointed: Tensor, anchors: Tensor) -> Tensor:
        """pointed, anchors: the vectors of what the step before pointed to, and of the program's figure."""
        return (
            self.steps(steps)
            + self.wanted(wanted)
            + pointed * (steps == POINTER)[..., None]
            + self.anchor(anchors)
        )

    def scores(
        self, states: Tensor, keys: Tensor, values: Tensor, targets: Tensor, bias: Tensor | None
    ) -> Tensor:
        """The logit of each operator and then of each position, for all the steps on each sentence."""
        for glance in self.glances:
            states = glance(states, keys, values, bias)
        return torch.cat([self.operators(states), self.pointer(states) @ targets * DECODER**-0.5], -1)


def split_memory(memory: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The keys and values that the decoder looks at, the targets that it points to, and each piece as its
    input.
    """
    keys, values, targets, own = memory[..., :-1].split(DECODER, -1)
    shape = (memory.shape[0], -1, DECODER_HEADS, DECODER // DECODER_HEADS)
    return (
        keys.reshape(shape).permute(0, 2, 3, 1),
        values.reshape(shape).transpose(1, 2),
        targets.transpose(1, 2),
        own,
    )


class Parser(nn.Module):
    def __init__(self, vocabulary: int, layers: int) -> None:
        super().__init__()
        self.reader, self.writer = Reader(vocabulary, layers), Writer()

    def forward(self, batch: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """The loss of each step, and of the words. See `batches.collate` for the arrays."""
        mask = batch["mask"]
        memory = self.reader(batch["ids"], batch["features"], batch["ties"], mask)
        keys, values, targets, own = split_memory(memory)
        owners = batch["owners"]
        anchors = own[owners, batch["anchors"]][:, None]
        inputs = self.writer.inputs(
            batch["before"], batch["wanted"], own[owners[:, None], batch["pointed"]], anchors
        )
        with torch.autocast(mask.device.type, enabled=False):
            states = self.writer.recurrence(inputs.float())[0] + inputs
        # Each sentence's steps side by side, so that they share one look at its memory.
        gathered = states.flatten(0, 1)[batch["slots"]]
        logits = self.writer.scores(
            gathered, keys, values, targets, torch.where(mask, 0.0, -1e4)[:, None, None]
        )
        kinds, gold = batch["kinds"], batch["gold"]
        allowed = torch.cat(
            [
                batch["operators"][kinds],
                batch["pointable"].gather(1, kinds[..., None].expand(-1, -1, mask.shape[1])),
            ],
            -1,
        )
        chances = logits.float().masked_fill(~allowed, -1e4).log_softmax(-1)
        steps = -chances.gather(2, gold.clamp(min=0)[..., None])[..., 0] * (gold >= 0)
        marks = batch["unbacked"]
        words = functional.binary_cross_entropy_with_logits(
            memory[..., -1].float(), marks.clamp(min=0), reduction="none"
        )
        return steps, words * (marks >= 0)
