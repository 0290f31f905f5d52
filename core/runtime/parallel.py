"""Runs a list of jobs on a thread pool. It helps only if they spend their time in libraries that release the GIL."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_THREADS = 8  # More would only queue for the networks, and each may hold a decoded photograph


def in_parallel(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """As `map`, in order. Only a few results are made ahead of their use, so a long list takes no more memory."""
    threads = min(os.cpu_count() or 1, MAX_THREADS)
    pool, pending = ThreadPoolExecutor(threads, "parallel"), deque[Future[Result]]()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
