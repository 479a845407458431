"""The paper's optional head: a bidirectional GRU over an encoder's output."""

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file

HEAD_FILE = "bigru.safetensors"


class BiGruClassifier(torch.nn.Module):
    """Classifies the last state of each direction. Its width is the encoder config's `bigru_size`."""

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder, self.config = encoder, encoder.config
        sizes = self.config.hidden_size, self.config.bigru_size
        # Two GRUs, since a bidirectional one would read the padding first on its way back.
        self.head = torch.nn.ModuleDict(
            {
                "onward": torch.nn.GRU(*sizes, batch_first=True),
                "back": torch.nn.GRU(*sizes, batch_first=True),
                "out": torch.nn.Linear(2 * self.config.bigru_size, self.config.num_labels),
            }
        )

    def forward(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor,
        token_type_ids: torch.Tensor | None = None,
    ) -> dict[str, torch.Tensor]:
        states = self.encoder(
            input_ids=input_ids, attention_mask=attention_mask, token_type_ids=token_type_ids
        )[0]
        last = attention_mask.sum(1, keepdim=True) - 1
        mirrored = (last + 1 - attention_mask.cumsum(1)).clamp(min=0)
        onward, _ = self.head["onward"](states)
        back, _ = self.head["back"](_take(states, mirrored))
        return {"logits": self.head["out"](_take(torch.cat([onward, back], -1), last)[:, 0])}

    def save_pretrained(self, folder: Path) -> None:
        self.encoder.save_pretrained(folder)
        save_file(self.head.state_dict(), folder / HEAD_FILE)


def _take(states: torch.Tensor, places: torch.Tensor) -> torch.Tensor:
    return states.gather(1, places[..., None].expand(-1, -1, states.shape[-1]))
