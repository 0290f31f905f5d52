"""Runs a command in a process that `processes` started. It imports little, since the start is being timed."""

import sys
from collections.abc import Callable


def run(main: Callable[..., object]) -> None:
    """Runs the command line. A temporary gallery's key comes through a pipe, since it is never written to a file."""
    if not (sent := sys.stdin.buffer.read()):
        main()
        return
    from core.gallery.temporary import open_in_child

    with open_in_child(sent) as gallery:
        main(obj=gallery)
