"""Which threads come first when there are more of them than cores."""

import os
import sys
from contextlib import suppress


def give_way() -> None:
    """Keeps this thread from pre-empting the window's on waking. Only Linux has a policy for each thread.

    It is not made nicer: it would then starve beside any busy program, often while it holds the interpreter's lock.
    """
    if sys.platform == "linux":
        with suppress(OSError):  # a sandbox may forbid it
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
