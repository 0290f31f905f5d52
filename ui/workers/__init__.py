"""The threads behind a window. Each drops stale work, and each is joined before the window goes."""
