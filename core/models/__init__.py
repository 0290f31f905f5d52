"""Lists, checks, downloads and runs the neural networks' ONNX files."""
