"""Scheduling of background threads, so that they do not delay the window's."""

import os
import sys
from contextlib import suppress


def give_way() -> None:
    """Marks the calling thread as a batch job, so that it does not pre-empt the window's on waking. Linux only.

    Its nice value is left alone: it would otherwise starve beside any busy program, often while it holds the GIL.
    """
    if sys.platform == "linux":
        with suppress(OSError):  # a sandbox may forbid it
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
