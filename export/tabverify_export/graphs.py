"""Changes to an exported graph: fusion, a shorter last layer, and weights shared by two precisions."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.quantization.onnx_model import ONNXModel
from onnxruntime.transformers.fusion_options import FusionOptions
from onnxruntime.transformers.onnx_model import OnnxModel
from onnxruntime.transformers.optimizer import optimize_model

GRAPH, CUDA_GRAPH, WEIGHTS = "model.onnx", "model.cuda.onnx", "model.weights"


def fuse(path: Path, config: Any) -> onnx.ModelProto:
    """Attention, GELU and layer norms as single operators that both providers have."""
    options = FusionOptions("bert")
    options.enable_embed_layer_norm = False  # its int8 form would not share weights with the fp16 graph
    heads, width = config.num_attention_heads, config.hidden_size
    fused = optimize_model(str(path), "bert", heads, width, optimization_options=options, opt_level=0)
    fused.model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    ONNXModel(fused.model).replace_gemm_with_matmul()  # as the quantizer would, so that weights keep one name
    fused.update_graph()  # drops the weights that no node uses now
    fused.topological_sort()
    del fused.model.graph.value_info[:]
    return fused.model


def keep_first_token(model: onnx.ModelProto) -> None:
    """After the last attention, compute only the first token, which is all that the head reads."""
    nodes = list(model.graph.node)
    last = max((at for at, node in enumerate(nodes) if node.op_type == "Attention"), default=None)
    if last is None:
        return
    attention = nodes[last]
    # The attention's input is also the residual that joins its output.
    for name in (attention.input[0], attention.output[0]):
        for node in nodes[last + 1 :]:
            node.input[:] = [f"{name}_first" if used == name else used for used in node.input]
        first = helper.make_node("Gather", [name, "first_token"], [f"{name}_first"], f"{name}_cut", axis=1)
        model.graph.node.insert(last + 1, first)
    model.graph.initializer.append(numpy_helper.from_array(np.array([0], np.int64), "first_token"))


def write_fp32(model: onnx.ModelProto, folder: Path) -> None:
    _save(_copy(model), folder / GRAPH)


def write_fp16(model: onnx.ModelProto, folder: Path) -> None:
    """Weights in fp16. The CPU graph widens them when it loads."""
    stored = _save(_half(model), folder / CUDA_GRAPH)
    _save_sharing(_copy(model), stored, folder / GRAPH, TensorProto.FLOAT)


def write_int8(model: onnx.ModelProto, folder: Path) -> None:
    """Weights in int8. The CUDA graph turns them to fp16 when it loads, as int8 would run on the CPU."""
    quantize_dynamic(
        _copy(model),
        folder / GRAPH,
        op_types_to_quantize=["MatMul", "Attention", "Gather"],
        per_channel=True,
        weight_type=QuantType.QInt8,
        extra_options={"DefaultTensorType": TensorProto.FLOAT, "MatMulConstBOnly": True},
    )
    stored = _save(onnx.load(folder / GRAPH), folder / GRAPH)
    _save_sharing(_half(model), stored, folder / CUDA_GRAPH, TensorProto.FLOAT16)


def _copy(model: onnx.ModelProto) -> onnx.ModelProto:
    copy = onnx.ModelProto()
    copy.CopyFrom(model)
    return copy


def _half(model: onnx.ModelProto) -> onnx.ModelProto:
    half = OnnxModel(_copy(model))
    half.convert_float_to_float16(keep_io_types=True)
    half.topological_sort()
    return half.model


def _save(model: onnx.ModelProto, path: Path) -> dict[str, TensorProto]:
    """Save with the large tensors in the weights file, and return every tensor as the graph refers to it."""
    del model.graph.value_info[:]
    (path.parent / WEIGHTS).unlink(missing_ok=True)  # onnx would append to it
    onnx.save(model, path, save_as_external_data=True, location=WEIGHTS, size_threshold=1024)
    (path.parent / WEIGHTS).touch()
    (path.parent / WEIGHTS).chmod(path.stat().st_mode)  # onnx makes it private to its owner
    return {tensor.name: tensor for tensor in onnx.load(path, load_external_data=False).graph.initializer}


def _save_sharing(model: onnx.ModelProto, stored: Mapping[str, TensorProto], path: Path, dtype: int) -> None:
    """Save a graph that derives its weights from `stored`, by nodes that are folded when it loads."""
    tensors, nodes = [], []
    for tensor in model.graph.initializer:
        name = tensor.name
        if f"{name}_quantized" in stored:
            parts = [stored[f"{name}_{part}"] for part in ("quantized", "zero_point", "scale")]
            tensors += parts
            # Not DequantizeLinear, which ONNX Runtime leaves unfolded and would run on every call.
            nodes += [
                helper.make_node("Cast", [parts[0].name], [f"{name}_steps"], to=TensorProto.FLOAT),
                helper.make_node("Cast", [parts[1].name], [f"{name}_zero"], to=TensorProto.FLOAT),
                helper.make_node("Sub", [f"{name}_steps", f"{name}_zero"], [f"{name}_centred"]),
                helper.make_node("Mul", [f"{name}_centred", parts[2].name], [f"{name}_wide"]),
                helper.make_node("Cast", [f"{name}_wide"], [name], to=dtype),
            ]
        elif name in stored and stored[name].data_type == TensorProto.FLOAT16 != tensor.data_type:
            stored[name].name = f"{name}_half"
            tensors.append(stored[name])
            nodes.append(helper.make_node("Cast", [f"{name}_half"], [name], to=dtype))
        else:
            tensors.append(tensor)
    graph = helper.make_graph(
        [*nodes, *model.graph.node], "shared", model.graph.input, model.graph.output, tensors
    )
    model.graph.CopyFrom(graph)
    path.write_bytes(model.SerializeToString())
