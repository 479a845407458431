"""Data sets, PyTorch training, ONNX export and bundle building for tabverify."""
