"""The operator window's controllers. Each class handles one subject's buttons and keeps its panels current."""
