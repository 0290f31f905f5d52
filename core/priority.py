"""Which threads come first when there are more of them than cores."""

import os
import sys

NICENESS = 4  # more would starve recognition whenever the window is busy


def give_way() -> None:
    """Put this thread behind the window's. Only Linux has a niceness for each thread."""
    if sys.platform == "linux":
        os.nice(NICENESS)
