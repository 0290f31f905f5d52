"""The threads behind a window. Each drops stale work, and each is joined, within a limit, at closing."""
