"""Builds the base-size networks that the benchmarks time, once, into a work folder.

They are BERT-base with untrained heads, which has the shapes of the published networks and times the same.
"""

import warnings
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from peers import Case, tapas_tokenizer

BASE = "google-bert/bert-base-uncased"
NETWORKS = ("tapas", "table_bert", "cell_bert")


def built(folder: Path, build: Callable[[Path], object]) -> Path:
    """A folder appears only when it is complete."""
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder.parent) as scratch:
            (Path(scratch) / "new").mkdir()
            build(Path(scratch) / "new")
            (Path(scratch) / "new").rename(folder)
    return folder


def checkpoint(work: Path, name: str) -> Path:
    def build(out: Path) -> None:
        import torch
        from transformers import TapasTokenizer

        from tabverify_export.paper.models import load_start

        torch.manual_seed(0)
        start = load_start(name, {"start": BASE, "cell_positions": True})
        start.model.save_pretrained(out)
        start.tokenizer.save_pretrained(out)
        if name == "tapas":
            TapasTokenizer(str(out / "vocab.txt")).save_pretrained(out)

    return built(work / name, build)


def _export(work: Path, name: str, path: Path) -> Path:
    from optimum.exporters.onnx.convert import export_pytorch
    from optimum.exporters.onnx.model_configs import BertOnnxConfig

    from tabverify_export.paper.models import load_trained
    from tabverify_export.paper.tapas_onnx import TapasOnnxConfig

    model = load_trained(name, str(checkpoint(work, name))).model
    config = (TapasOnnxConfig if name == "tapas" else BertOnnxConfig)(
        model.config, task="text-classification"
    )
    with warnings.catch_warnings(action="ignore"):
        export_pytorch(model, config, 17, path, input_shapes={"batch_size": 2, "sequence_length": 16})
    return path


def optimum_int8(work: Path, name: str) -> Path:
    """Fused as ORTOptimizer would (it does not know TAPAS), then optimum's dynamic int8 for VNNI."""

    def build(out: Path) -> None:
        import onnx
        from onnxruntime.tools.symbolic_shape_infer import SymbolicShapeInference
        from onnxruntime.transformers.optimizer import optimize_model
        from optimum.onnxruntime import AutoQuantizationConfig, ORTQuantizer

        with TemporaryDirectory(dir=work) as scratch:
            path = _export(work, name, Path(scratch) / "model.onnx")
            fused = optimize_model(str(path), "bert", num_heads=12, hidden_size=768, opt_level=0)
            assert fused.get_fused_operator_statistics()["Attention"] == 12, "the peer was left unfused"
            fused.model.opset_import.append(onnx.helper.make_opsetid("com.microsoft", 1))
            # The quantizer needs the types that the fused operators hide from onnx's own inference.
            onnx.save(SymbolicShapeInference.infer_shapes(fused.model, auto_merge=True), path)
            config = AutoQuantizationConfig.avx512_vnni(is_static=False, per_channel=False)
            ORTQuantizer(path).quantize(config, out)

    return built(work / f"{name}-optimum", build)


def openvino_int8(work: Path, calibration: list[Case]) -> Path:
    """TAPAS through NNCF's post-training quantization for transformers."""

    def build(out: Path) -> None:
        import nncf
        import openvino

        with TemporaryDirectory(dir=work) as scratch:
            model = openvino.Core().read_model(_export(work, "tapas", Path(scratch) / "model.onnx"))
            samples = nncf.Dataset(calibration, tapas_tokenizer(work / "tapas"))
            kind = nncf.ModelType.TRANSFORMER
            quantized = nncf.quantize(model, samples, model_type=kind, subset_size=len(calibration))
            openvino.save_model(quantized, out / "model.xml")

    return built(work / "tapas-openvino", build)


def paper_bundle(work: Path, precision: str) -> Path:
    def build(out: Path) -> None:
        from tabverify_export.paper.bundle import build_bundle

        build_bundle(out, precision=precision, **{name: checkpoint(work, name) for name in NETWORKS})

    return built(work / f"paper-{precision}", build)
