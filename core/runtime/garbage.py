"""Keeping the garbage collector out of the way while very many objects are made to be kept."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause garbage collection, whose repeated passes over a growing heap take a sixth of loading 100,000 people."""
    if not gc.isenabled():  # whichever thread paused it resumes it
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
