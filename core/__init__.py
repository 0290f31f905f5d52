"""Arrays in, results out: no Qt and no camera SDK."""
