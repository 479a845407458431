"""PyTorch to ONNX through optimum. Every export is checked against the model that it came from."""

import shutil
import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnx
from optimum.exporters.onnx import model_configs  # noqa: F401  (registers the configs)
from optimum.exporters.onnx.convert import export_pytorch
from optimum.exporters.tasks import TasksManager

from tabverify.runtime.batching import pad
from tabverify.runtime.session import Session
from tabverify.runtime.threads import available_cores
from tabverify.scorers.network import softmax
from tabverify_export import graphs
from tabverify_export.errors import ExportError
from tabverify_export.trainer import Features, predict

WRITERS = {"int8": graphs.write_int8, "fp16": graphs.write_fp16, "fp32": graphs.write_fp32}
OPSET = 17
TRACED = {"batch_size": 2, "sequence_length": 11}

FP32_TOLERANCE = 1e-4  # on every logit
MIN_AGREEMENT = 0.98  # share of verdicts that the CPU graph has in common with PyTorch
FP16_TOLERANCE = 0.03  # on the mean probability, the rounding of the stored weights included


def export_network(
    model: Any,
    folder: Path,
    samples: Sequence[Features],
    precision: str = "int8",
    onnx_config: Any = None,
    first_token_only: bool = True,
) -> dict[str, float]:
    """Write a classifier's graphs and weights to `folder` and return what the checks measured.

    `samples` are encoded inputs that it was not trained on. Load the model with eager attention, which
    is the form that gets fused. `first_token_only` is for heads that read no other token. On a mismatch
    this raises ExportError and writes nothing.
    """
    model = model.cpu().eval()
    expected = predict(model, samples)
    with TemporaryDirectory() as scratch:
        out = Path(scratch)
        fused = trace(model, onnx_config or _stock_config(model))
        if first_token_only:
            graphs.keep_first_token(fused)
        graphs.write_fp32(fused, out)
        report = {
            "fused_attentions": Counter(node.op_type for node in fused.graph.node)["Attention"],
            "fp32_logit_error": _check_fp32(out / graphs.GRAPH, samples, expected),
        }
        if precision != "fp32":
            WRITERS[precision](fused, out)
            report[f"{precision}_agreement"] = _check_agreement(out / graphs.GRAPH, samples, expected)
            report["cuda_graph_error_on_cpu"] = _check_fp16(out / graphs.CUDA_GRAPH, samples, expected)
        (folder / graphs.CUDA_GRAPH).unlink(missing_ok=True)
        folder.mkdir(parents=True, exist_ok=True)
        for path in out.iterdir():
            shutil.copyfile(path, folder / path.name)
    return report


def trace(model: Any, onnx_config: Any) -> onnx.ModelProto:
    """The model as a fused fp32 graph with dynamic batch and length, not yet checked."""
    # The tracer warns of anything that might depend on the traced shape. The checks settle that.
    with TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        path = Path(scratch) / "traced.onnx"
        export_pytorch(model, onnx_config, OPSET, path, input_shapes=TRACED)
        return graphs.fuse(path, model.config)


def _stock_config(model: Any) -> Any:
    try:
        return TasksManager.get_exporter_config_constructor(
            "onnx", model, "text-classification", library_name="transformers"
        )(model.config)
    except (KeyError, ValueError) as error:
        raise ExportError(f"optimum cannot export a {model.config.model_type} classifier") from error


def _in_batches(path: Path, samples: Sequence[Features]) -> tuple[list[int], np.ndarray]:
    """The places and logits of samples, shortest to longest, in padded batches of several sizes."""
    session = Session(path, threads=available_cores())
    by_length = sorted(range(len(samples)), key=lambda place: len(samples[place]["input_ids"]))
    spread = [by_length[at] for at in np.linspace(0, len(samples) - 1, 12).astype(int)]
    places, logits = [], []
    for chosen in (spread[:1], spread[1::4], spread[2::2], spread[-1:]):
        batch = pad([samples[place] for place in chosen])
        logits.append(session.run({name: batch[name] for name in session.inputs})[0])
        places += chosen
    return places, np.concatenate(logits)


def _check_fp32(path: Path, samples: Sequence[Features], expected: np.ndarray) -> float:
    places, logits = _in_batches(path, samples)
    error = float(np.abs(logits - expected[places]).max())
    if not error <= FP32_TOLERANCE:
        raise ExportError(f"the fp32 graph's logits differ from PyTorch's by {error:.2g}")
    return error


def _check_agreement(path: Path, samples: Sequence[Features], expected: np.ndarray) -> float:
    logits = Session(path, threads=available_cores()).run_sequences(samples)
    agreement = float((logits.argmax(1) == expected.argmax(1)).mean())
    if agreement < MIN_AGREEMENT:
        raise ExportError(
            f"the export gives only {agreement:.1%} of PyTorch's verdicts: use a higher precision"
        )
    return agreement


def _check_fp16(path: Path, samples: Sequence[Features], expected: np.ndarray) -> float:
    places, logits = _in_batches(path, samples)
    error = float(np.abs(softmax(logits) - softmax(expected[places])).mean())
    if not error <= FP16_TOLERANCE:
        raise ExportError(f"the CUDA graph's probabilities differ from PyTorch's by {error:.2g} on average")
    return error
