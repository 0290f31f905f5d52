"""Deleting what may no longer be kept, and other periodic maintenance."""
