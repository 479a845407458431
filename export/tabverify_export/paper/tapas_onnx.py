"""What optimum needs to export TAPAS, for which it has no config."""

from typing import Any

import torch
from optimum.exporters.onnx.model_configs import BertOnnxConfig

_AXES = {0: "batch_size", 1: "sequence_length"}


class TapasOnnxConfig(BertOnnxConfig):
    """Positions are an input: the model's own way to restart them in each cell does not trace."""

    @property
    def inputs(self) -> dict[str, dict[int, str]]:
        return {
            name: dict(_AXES) for name in ("input_ids", "attention_mask", "token_type_ids", "position_ids")
        }

    def generate_dummy_inputs(self, framework: str = "pt", **shapes: Any) -> dict[str, torch.Tensor]:
        shape = shapes["batch_size"], shapes["sequence_length"]
        dummies = {name: torch.ones(shape, dtype=torch.long) for name in self.inputs}
        return dummies | {"token_type_ids": torch.zeros((*shape, 7), dtype=torch.long)}
