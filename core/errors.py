"""The one kind of error that is meant for the user's eyes."""


class SidelongError(Exception):
    """A fault that the user can mend. Its message names the cause and, where there is one, the remedy."""
