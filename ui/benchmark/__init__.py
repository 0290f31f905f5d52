"""Speed and memory: beside the peer's in the same run, and for each feature on a small and a large input."""
