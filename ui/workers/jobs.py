"""Work that must not hold up the event loop: enrolments, imports, downloads and every use of the gallery."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from core.errors import SidelongError
from core.runtime.priority import give_way
from core.runtime.quitting import finish_in_time

Outcome = TypeVar("Outcome")
THREADS = 4  # a download and an import leave room for the short jobs
CLOSING_LIMIT_S = 120.0  # a job may be saving something that the operator asked for

logger = logging.getLogger(__name__)


def explain(error: BaseException) -> str:
    """The message to show for an error. Any but a `SidelongError` is also logged with its traceback."""
    if isinstance(error, SidelongError):
        return str(error)
    logger.error("Unexpected error", exc_info=error)
    return f"Unexpected error ({type(error).__name__}: {error}). The log has the details."


class Cancelled(Exception):  # noqa: N818 - not an error, like StopIteration
    """Raised inside a cancelled job, to stop it."""


class Job:
    """A handle for cancelling a piece of work and reporting its progress. Cancelling stops its callbacks."""

    def __init__(self, post: Callable[["Job", Callable[[], object]], None], progress: Callable[..., object] | None):
        self.cancelled = False
        self._post, self._progress = post, progress

    def cancel(self) -> None:
        self.cancelled = True

    def report(self, *progress: object) -> None:
        """Report progress from within the work. Raises `Cancelled` if the job has been cancelled."""
        if self.cancelled:
            raise Cancelled
        if self._progress:
            self._post(self, partial(self._progress, *progress))


class Jobs(QObject):
    """Runs work in a thread pool, and calls back on the window's thread. Its owner must `close` it."""

    failed = Signal(str)  # the message from a job that has no `failed` callback
    _posted = Signal(object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(THREADS, thread_name_prefix="job", initializer=give_way)
        self.running: set[Job] = set()
        self._keyed: dict[str, Job] = {}
        self._closed = False
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return not self.running

    def run(
        self,
        work: Callable[[Job], Outcome],
        done: Callable[[Outcome], object] | None = None,
        *,
        failed: Callable[[str], object] | None = None,
        progress: Callable[..., object] | None = None,
        key: str = "",
    ) -> Job:
        """Start `work`, cancelling the last job with the same key. `progress` gets what it passes to `Job.report`."""
        job = Job(self._posted.emit, progress)

        def carry_out() -> None:
            try:
                if not job.cancelled or self._closed:
                    outcome = work(job)
                    if done:
                        self._posted.emit(job, partial(done, outcome))
            except Cancelled:
                pass
            except Exception as error:
                self._posted.emit(job, partial(failed or self.failed.emit, explain(error)))
            finally:
                self._posted.emit(job, None)

        if key:
            self.cancel(key)
            self._keyed[key] = job
        if not self._closed:
            self.running.add(job)
            # In a copy of the context, so that the work is done as whoever is signed in now.
            self._pool.submit(copy_context().run, carry_out)
        return job

    def cancel(self, key: str) -> None:
        if key in self._keyed:
            self._keyed.pop(key).cancel()

    def close(self) -> None:
        """Wait for all jobs, including queued ones. Those that report progress are stopped at their next report."""
        self._closed = True
        for job in self.running:
            job.cancel()
        finish_in_time(self._pool.shutdown, "the window's jobs", limit_s=CLOSING_LIMIT_S)

    def _deliver(self, job: Job, callback: Callable[[], object] | None) -> None:
        if callback is None:
            self.running.discard(job)
        elif not job.cancelled:
            callback()
