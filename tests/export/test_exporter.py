import numpy as np
import onnx
import pytest

from tabverify.runtime.session import Session
from tabverify_export import graphs
from tabverify_export.bundling import open_member, write_member
from tabverify_export.errors import ExportError
from tabverify_export.exporter import export_network
from tabverify_export.trainer import Settings, predict, train
from tabverify_export.trees import export_trees, fit


@pytest.fixture(scope="module")
def samples(labelled):
    return [features for features, _ in labelled]


@pytest.fixture(scope="module")
def model(tiny_bert, labelled, tmp_path_factory):
    model = tiny_bert()
    settings = Settings(epochs=3, learning_rate=5e-3, batch_size=8, device="cpu")
    train(model, labelled, settings, tmp_path_factory.mktemp("run") / "run.pt")
    return model


@pytest.fixture(scope="module")
def int8(model, samples, tmp_path_factory):
    folder = tmp_path_factory.mktemp("int8")
    assert export_network(model, folder, samples)["fused_attentions"] == 2
    return folder


@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 1e-4), ("fp16", 5e-3)])
def test_float_graphs_give_pytorchs_logits(model, samples, tmp_path, precision, tolerance):
    export_network(model, tmp_path, samples, precision)
    logits = Session(tmp_path / graphs.GRAPH).run_sequences(samples)
    np.testing.assert_allclose(logits, predict(model, samples), atol=tolerance)


def test_int8_does_not_depend_on_the_batch(int8, samples):
    session = Session(int8 / graphs.GRAPH)
    assert (session.run_sequences(samples) == [session.run_sequences([one])[0] for one in samples]).all()


def test_the_cuda_graph_has_no_int8_operator_and_no_weights_of_its_own(int8):
    cpu, cuda = (
        onnx.load(int8 / name, load_external_data=False).graph for name in (graphs.GRAPH, graphs.CUDA_GRAPH)
    )
    assert not [node for node in cuda.node if "Quantize" in node.op_type or "Integer" in node.op_type]
    shared = [tensor for tensor in cuda.initializer if tensor.external_data]
    assert len(shared) >= 8
    assert all(tensor in cpu.initializer for tensor in shared)
    assert all(
        len(tensor.raw_data) < 1024
        for tensor in cuda.initializer
        if tensor.data_type == onnx.TensorProto.FLOAT16
    )


def test_the_cuda_path_with_buckets_and_binding_run_on_the_cpu(int8, model, samples):
    member = open_member(write_member(int8, "table_bert", weights={}))
    member.device = "cuda"
    assert member.session(graphs.GRAPH).path.name == graphs.CUDA_GRAPH

    session = Session(int8 / graphs.CUDA_GRAPH)
    assert session.inputs  # opened on the CPU, and from here on driven as on a GPU
    session.device = "cuda"
    np.testing.assert_allclose(session.run_sequences(samples), predict(model, samples), atol=0.05)


def test_a_wrong_graph_fails_the_export_and_writes_nothing(model, samples, tmp_path, monkeypatch):
    def keep_second_token(graph, keep=graphs.keep_first_token):
        keep(graph)
        graph.graph.initializer[-1].raw_data = np.array([1], np.int64).tobytes()

    monkeypatch.setattr(graphs, "keep_first_token", keep_second_token)
    with pytest.raises(ExportError, match="differ from PyTorch"):
        export_network(model, tmp_path, samples)
    assert not list(tmp_path.iterdir())


def test_trees_give_lightgbms_probabilities_on_new_rows(tmp_path):
    rows, fresh = np.random.default_rng(0).normal(size=(2, 300, 4)).round(1).astype(np.float32)
    booster = fit(rows, list(rows[:, 0] * rows[:, 1] > 0), [1.0] * 300, rounds=20, num_leaves=6)
    export_trees(booster, tmp_path / "trees.onnx", rows)
    ours = Session(tmp_path / "trees.onnx").run({"features": fresh})[0].ravel()
    np.testing.assert_allclose(ours, booster.predict(fresh), atol=1e-5)
