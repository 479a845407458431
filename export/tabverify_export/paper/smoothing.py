"""Readies a model for int8 without changing what it computes, after SmoothQuant (Xiao et al. 2023).

A few channels of a transformer's activations are tens of times larger than the rest, and dynamic int8 gives
all channels one scale. So those are divided down before a linear layer, and its weights multiplied to match.
"""

from collections.abc import Sequence

import torch

from tabverify_export.trainer import Features, predict

CALIBRATION = 16  # inputs; the large channels are the same ones in all


@torch.no_grad()
def smooth_outliers(model: torch.nn.Module, samples: Sequence[Features]) -> None:
    """Change the model in place. Attention's projections stay as they are, or it would not be fused."""
    peaks: dict[torch.nn.Module, torch.Tensor] = {}

    def record(layer: torch.nn.Module, inputs: tuple[torch.Tensor]) -> None:
        peak = inputs[0].abs().flatten(0, -2).amax(0)
        peaks[layer] = torch.maximum(peaks.get(layer, peak), peak)

    layers = [
        layer for name, layer in model.named_modules() if name.endswith(".dense") and "attention" not in name
    ]
    hooks = [layer.register_forward_pre_hook(record) for layer in layers]
    predict(model, samples[:: max(1, len(samples) // CALIBRATION)])
    for hook in hooks:
        hook.remove()
    for layer, peak in peaks.items():
        # The square root shares the excess evenly between the activations and the weights.
        excess = (peak / peak.median().clamp(min=1e-3)).clamp(min=1).sqrt()
        layer.get_parameter("weight").mul_(excess)
        layer.register_forward_pre_hook(lambda _, inputs, shrink=1 / excess: (inputs[0] * shrink,))
