"""Signing in, the lock, and the list of staff."""
