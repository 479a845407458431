"""The network as two ONNX graphs: the reader, run once for a sentence, and one step of the writer."""

import random
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from tabverify.parse.decoding import DEPTHS, START, STATE, allowed_steps
from tabverify.parse.encoding import FEATURES
from tabverify.parse.grammar import OPERATORS
from tabverify.runtime.session import Session
from tabverify_export import graphs
from tabverify_export.errors import ExportError
from tabverify_export.parser.batches import Sample, collate, encoder_in, sample_of
from tabverify_export.parser.lessons import Lesson
from tabverify_export.parser.model import DECODER, DECODER_HEADS, HEADS, Parser, Reader, Writer

WRITER = "writer.onnx"
MEMORY = ("keys", "values", "targets", "pieces")
FP32_TOLERANCE, MIN_AGREEMENT = 1e-3, 0.98  # of a step's probability; of the likeliest step


class _Graph:
    """Built node by node, so that attention, GELU and layer norms are single operators on any release."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[TensorProto] = []

    def add(self, op: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        names = []
        for part in inputs:
            if not isinstance(part, str):
                array = part.detach().numpy() if isinstance(part, Tensor) else np.array(part, np.int64)
                self.weights.append(
                    numpy_helper.from_array(np.ascontiguousarray(array), f"w{len(self.weights)}")
                )
            names.append(part if isinstance(part, str) else self.weights[-1].name)
        output = output or f"{op}{len(self.nodes)}"
        domain = "com.microsoft" if op in ("Attention", "SkipLayerNormalization", "BiasGelu") else None
        self.nodes.append(
            helper.make_node(op, names, [output], f"n{len(self.nodes)}", domain=domain, **attributes)
        )
        return output

    def added_and_normed(self, states: str, linear: nn.Linear, skip: str, norm: nn.LayerNorm) -> str:
        product = self.add("MatMul", states, linear.weight.T)
        return self.add(
            "SkipLayerNormalization", product, skip, norm.weight, norm.bias, linear.bias, epsilon=norm.eps
        )


def reader_graph(reader: Reader) -> onnx.ModelProto:
    g = _Graph()
    length = g.add("Shape", "ids")
    states = g.add(
        "Add",
        g.add("Gather", reader.pieces.weight, "ids"),
        g.add("Slice", reader.positions.weight, [0], length),
    )
    marks = g.add("ReduceSum", g.add("Gather", reader.features.weight, "features"), [1], keepdims=0)
    both = (g.add("Unsqueeze", part, [0]) for part in (states, marks))
    states = g.add(
        "SkipLayerNormalization", *both, reader.norm.weight, reader.norm.bias, epsilon=reader.norm.eps
    )
    layer: Any
    for at, layer in enumerate(reader.layers):
        mixed = g.add("Attention", states, layer.qkv.weight.T, layer.qkv.bias, num_heads=HEADS)
        states = g.added_and_normed(mixed, layer.mixed, states, layer.first_norm)
        wide = g.add("BiasGelu", g.add("MatMul", states, layer.up.weight.T), layer.up.bias)
        states = g.added_and_normed(wide, layer.down, states, layer.second_norm)
        if at % 2:
            tie: Any = reader.ties[at // 2]
            states = g.add("Add", states, g.add("MatMul", g.add("MatMul", "ties", states), tie.weight.T))
    memory = g.add("Add", g.add("MatMul", states, reader.memory.weight.T), reader.memory.bias)
    keys, values, targets, pieces, unbacked = (
        g.add("Slice", memory, [at * DECODER], [(at + 1) * DECODER], [2]) for at in range(5)
    )
    by_head = [1, -1, DECODER_HEADS, DECODER // DECODER_HEADS]
    g.add("Transpose", g.add("Reshape", keys, by_head), output="keys", perm=[0, 2, 3, 1])
    g.add("Transpose", g.add("Reshape", values, by_head), output="values", perm=[0, 2, 1, 3])
    g.add("Transpose", targets, output="targets", perm=[0, 2, 1])
    g.add("Reshape", pieces, [-1, DECODER], output="pieces")
    g.add("Reshape", unbacked, [-1], output="unbacked")
    inputs = [
        helper.make_tensor_value_info("ids", TensorProto.INT64, ["pieces"]),
        helper.make_tensor_value_info("features", TensorProto.INT64, ["pieces", len(FEATURES)]),
        helper.make_tensor_value_info("ties", TensorProto.FLOAT, ["pieces", "pieces"]),
    ]
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in (*MEMORY, "unbacked")]
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(
        helper.make_graph(g.nodes, "reader", inputs, outputs, g.weights), opset_imports=opsets, ir_version=9
    )


class _Step(nn.Module):
    """The writer's next step for some drafts on one sentence."""

    def __init__(self, writer: Writer) -> None:
        super().__init__()
        self.writer = writer

    def forward(
        self,
        keys: Tensor,
        values: Tensor,
        targets: Tensor,
        pieces: Tensor,
        steps: Tensor,
        state: Tensor,
        allowed: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """steps: for each draft, its last step, where that pointed, its anchor, and what it wants next."""
        cell: Any = self.writer.recurrence
        inputs = self.writer.inputs(
            steps[None, :, 0], steps[None, :, 3], pieces[steps[None, :, 1]], pieces[steps[None, :, 2]]
        )
        new, old = (
            inputs @ cell.weight_ih_l0.T + cell.bias_ih_l0,
            state[None] @ cell.weight_hh_l0.T + cell.bias_hh_l0,
        )
        reset, keep = (new + old)[..., : 2 * STATE].sigmoid().split(STATE, -1)
        fresh = (new[..., 2 * STATE :] + reset * old[..., 2 * STATE :]).tanh()
        state = fresh + keep * (state - fresh)
        return (self.writer.scores(state + inputs, keys, values, targets, None)[0] + allowed).softmax(
            -1
        ), state[0]


def _write_writer(writer: Writer, path: Path) -> None:
    size = DECODER // DECODER_HEADS
    shapes = ((1, DECODER_HEADS, size, 9), (1, DECODER_HEADS, 9, size), (1, DECODER, 9), (9, DECODER))
    arguments = (
        *map(torch.zeros, shapes),
        torch.tensor([[START, 0, 0, 0]] * 3),
        torch.zeros(3, STATE),
        torch.zeros(3, len(OPERATORS) + 9),
    )
    axes = {name: {axis: "pieces"} for name, axis in zip(MEMORY, (3, 2, 2, 0), strict=True)}
    axes |= {
        name: {0: "drafts", 1: "choices"} if name in ("allowed", "chances") else {0: "drafts"}
        for name in ("steps", "state", "allowed", "chances", "next_state")
    }
    names = [*MEMORY, "steps", "state", "allowed"]
    torch.onnx.export(
        _Step(writer).eval(),
        arguments,
        path,
        input_names=names,
        output_names=["chances", "next_state"],
        dynamic_axes=axes,
        dynamo=False,
        opset_version=17,
    )


@torch.no_grad()
def export_parser(model: Parser, folder: Path, lessons: Sequence[Lesson]) -> dict[str, float]:
    """Write the int8 and CUDA graphs beside the folder's tokenizer, after checking them against PyTorch."""
    model = model.cpu().eval()
    encoder, chance = encoder_in(folder), random.Random(0)
    samples = [one for lesson in lessons if (one := sample_of(lesson, encoder, chance))]
    expected = np.concatenate([_by_torch(model, one) for one in samples])
    reader = reader_graph(model.reader)
    with tempfile.TemporaryDirectory() as scratch:
        exact = Path(scratch)
        graphs.write_fp32(reader, exact)
        _write_writer(model.writer, exact / WRITER)
        error = np.abs(_by_onnx(exact / graphs.GRAPH, exact / WRITER, samples) - expected).max()
        graphs.write_int8(reader, folder)
        quantize_dynamic(
            exact / WRITER,
            folder / WRITER,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            weight_type=QuantType.QInt8,
            extra_options={"MatMulConstBOnly": True},
        )
    report = {"fp32_probability_error": float(error)}
    for name, graph in (
        ("int8_step_agreement", graphs.GRAPH),
        ("cuda_graph_step_agreement_on_cpu", graphs.CUDA_GRAPH),
    ):
        report[name] = float(
            np.mean((_by_onnx(folder / graph, folder / WRITER, samples) > 0.5) == (expected > 0.5))
        )
    if error > FP32_TOLERANCE or min(list(report.values())[1:]) < MIN_AGREEMENT:
        raise ExportError(f"the reasoner's graphs differ from PyTorch: {report}")
    return report


def _by_torch(model: Parser, sample: Sample) -> np.ndarray:
    """The probability of each step that the lesson teaches."""
    batch = collate([sample])
    return (-model(batch)[0][batch["gold"] >= 0]).exp().numpy()


def _by_onnx(reader_path: Path, writer_path: Path, samples: Sequence[Sample]) -> np.ndarray:
    reader, writer, found = Session(reader_path), Session(writer_path), []
    for sample in samples:
        memory = dict(
            zip(
                MEMORY,
                reader.run({"ids": sample.ids, "features": sample.features, "ties": sample.ties}),
                strict=False,
            )
        )
        allowed = allowed_steps(sample.pointable)
        for anchor, rows in sample.programs:
            state = np.zeros((1, STATE), np.float32)
            for before, pointed, wanted, _, gold in rows:
                feeds = {
                    "steps": np.array([[before, pointed, anchor, wanted]]),
                    "state": state,
                    "allowed": allowed[[wanted // DEPTHS]],
                }
                chances, state = writer.run(memory | feeds)
                found.append(chances[0, gold])
    return np.array(found)
