"""A window's background threads. Each skips stale work, and closing waits a limited time for each."""
