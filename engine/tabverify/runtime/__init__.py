"""Bundles, and the ONNX Runtime sessions that run their networks."""
