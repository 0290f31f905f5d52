"""Adjusts the garbage collector and the allocator, for work that makes very many objects."""

import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager

M_ARENA_MAX = -8  # from glibc's malloc.h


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


def share_one_heap() -> None:
    """Limits glibc to one malloc arena, so that threads reuse each other's freed memory. Call it before any starts."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
