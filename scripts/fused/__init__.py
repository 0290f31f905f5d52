"""The parts of `scripts/calibrate_fused.py`."""
