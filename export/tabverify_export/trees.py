"""Boosted trees: trained with LightGBM, shipped as ONNX."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import onnx
from onnx import TensorProto, helper

from tabverify.runtime.session import Session
from tabverify_export.errors import ExportError

TOLERANCE = 1e-5
_COMMON = {"objective": "binary", "deterministic": True, "num_threads": 1, "seed": 0, "verbosity": -1}


def fit(features: np.ndarray, labels: Sequence[bool], weights: Sequence[float], **parameters: Any) -> Any:
    data = lightgbm.Dataset(features, np.array(labels, float), weight=np.array(weights))
    rounds = parameters.pop("rounds")
    return lightgbm.train(_COMMON | {"use_missing": False} | parameters, data, rounds)


def export_trees(booster: Any, path: Path, samples: np.ndarray) -> None:
    """Write the graph, and check it against LightGBM on `samples`."""
    columns: dict[str, list[Any]] = {}
    for number, tree in enumerate(booster.dump_model()["tree_info"]):
        for attributes in _nodes(tree["tree_structure"], number, tree["num_leaves"]):
            for name, value in attributes.items():
                columns.setdefault(name, []).append(value)
    forest = helper.make_node(
        "TreeEnsembleRegressor", ["features"], ["logit"], domain="ai.onnx.ml", n_targets=1
    )
    forest.attribute.extend(helper.make_attribute(name, values) for name, values in columns.items())
    graph = helper.make_graph(
        [forest, helper.make_node("Sigmoid", ["logit"], ["probability"])],
        "trees",
        [helper.make_tensor_value_info("features", TensorProto.FLOAT, ["rows", booster.num_feature()])],
        [helper.make_tensor_value_info("probability", TensorProto.FLOAT, ["rows", 1])],
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("ai.onnx.ml", 3)]
    onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), path)
    error = np.abs(Session(path).run({"features": samples})[0].ravel() - booster.predict(samples)).max()
    if not error <= TOLERANCE:
        path.unlink()
        raise ExportError(f"the exported trees differ from LightGBM's by {error:.2g}")


def _nodes(node: dict[str, Any], tree: int, leaves: int) -> Iterator[dict[str, Any]]:
    """The ONNX attributes of a node and of those under it. Splits are numbered first, then leaves."""

    def number(node: dict[str, Any]) -> int:
        return node["split_index"] if "split_index" in node else leaves - 1 + node.get("leaf_index", 0)

    is_leaf = "split_index" not in node
    # Rounded down, so that the test in float32 sends every float32 where LightGBM's in float64 does.
    exact = node.get("threshold", 0.0)
    threshold = np.float32(exact)
    threshold = np.nextafter(threshold, np.float32(-np.inf)) if float(threshold) > exact else threshold
    yield {
        "nodes_treeids": tree,
        "nodes_nodeids": number(node),
        "nodes_modes": "LEAF" if is_leaf else "BRANCH_LEQ",
        "nodes_featureids": node.get("split_feature", 0),
        "nodes_values": float(threshold),
        "nodes_truenodeids": 0 if is_leaf else number(node["left_child"]),
        "nodes_falsenodeids": 0 if is_leaf else number(node["right_child"]),
    }
    if is_leaf:
        weight = float(node["leaf_value"])
        yield {
            "target_treeids": tree,
            "target_nodeids": number(node),
            "target_ids": 0,
            "target_weights": weight,
        }
    else:
        yield from _nodes(node["left_child"], tree, leaves)
        yield from _nodes(node["right_child"], tree, leaves)
