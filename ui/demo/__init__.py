"""The operator window on the simulator, with a temporary gallery."""
