"""Waiting for threads with a time limit, so that a stuck driver or drive cannot keep the program from quitting.

Giving up on a thread is as safe as a power cut: each write to the gallery is a transaction, and each file is replaced
only once it is whole. Everything else is still closed in order.
"""

import logging
import os
import sys
import traceback
from collections.abc import Callable
from threading import Thread

LIMIT_S = 20.0  # longer than opening an IP camera or reaching a database server may take

log = logging.getLogger(__name__)
_given_up: list[Thread] = []


def finish_in_time(wait: Callable[[], object], what: str, *, limit_s: float | None = None) -> bool:
    """Call `wait`, such as a thread's `join`. If it outlasts the limit, log every thread's stack and return False."""
    waiter = Thread(target=wait, name=f"waiting for {what}", daemon=True)
    waiter.start()
    waiter.join(limit_s or LIMIT_S)
    if not waiter.is_alive():
        return True
    _given_up.append(waiter)
    stacks = ("".join(traceback.format_stack(frame)) for frame in sys._current_frames().values())
    log.warning("Gave up waiting for %s. The threads are at:\n%s", what, "\n".join(stacks))
    return False


def exit_if_stuck(status: int) -> None:
    """End the process now if a thread that was given up still runs. Python would wait for it, or Qt would abort."""
    if any(waiter.is_alive() for waiter in _given_up):
        os._exit(status)
