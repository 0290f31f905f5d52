"""A closed, textured head from a person's captures. It is for display: no matcher uses it."""
