"""Which threads come first when there are more of them than cores."""

import os
import sys
from contextlib import suppress

NICENESS = 10  # gives about a tenth of a core that the window also wants


def give_way() -> None:
    """Lower this thread's priority below the window's. Only Linux has a niceness and a policy for each thread.

    A batch thread does not pre-empt another on waking, as it otherwise would whenever the window lets go of the
    interpreter.
    """
    if sys.platform == "linux":
        with suppress(OSError):  # a sandbox may forbid either
            os.nice(NICENESS)
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
