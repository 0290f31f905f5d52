"""Measures the time and memory of a child process."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

import psutil

from core.errors import SidelongError
from core.gallery import Gallery
from core.gallery.temporary import pack_for_child

BYTES_PER_MB = 1_000_000
PACKAGE_ROOT = Path(__file__).parents[2]
PASSPHRASE = "of archives that hold only simulated people"
POLL_GAP_S = 0.01
SIDELONG = f"from app import main; from {__package__}.child import run; run(main)"


class Cost(NamedTuple):
    """Seconds by the clock and of the processor, and the most memory if the work had a process of its own."""

    wall_s: float
    cpu_s: float
    peak_mb: float | None = None


def cold_start(temporary: Gallery) -> tuple[float, float]:
    """The seconds that a new `watch` takes to its first verdict on this gallery, and its megabytes then."""
    started_s = time.perf_counter()
    with _running(["watch", "--source", "simulator"], temporary, subprocess.PIPE) as (child, errors):
        assert child.stdout is not None
        if not child.stdout.readline():
            raise SidelongError(f"`sidelong watch` ended without a verdict. {_last_line(errors)}")
        return time.perf_counter() - started_s, psutil.Process(child.pid).memory_info().rss / BYTES_PER_MB


def command_cost(words: Sequence[str], temporary: Gallery | None = None, *, code: str = SIDELONG) -> Cost:
    """Runs a command line in a new process, to its end. `temporary` is the gallery that it names."""
    started_s, used_s, peak_bytes = time.perf_counter(), 0.0, 0
    with _running(words, temporary, subprocess.DEVNULL, code) as (child, errors):
        process = psutil.Process(child.pid)
        while child.poll() is None:
            time.sleep(POLL_GAP_S)
            with suppress(psutil.NoSuchProcess):
                used_s, peak_bytes = sum(process.cpu_times()[:4]), max(peak_bytes, process.memory_info().rss)
        if child.returncode:
            raise SidelongError(f"`sidelong {words[0]}` ended with {child.returncode}. {_last_line(errors)}")
    return Cost(time.perf_counter() - started_s, used_s, peak_bytes / BYTES_PER_MB)


@contextmanager
def _running(
    words: Sequence[str], temporary: Gallery | None, output: int, code: str = SIDELONG
) -> Iterator[tuple[subprocess.Popen[bytes], IO[bytes]]]:
    command = [sys.executable, "-P", "-c", code, *words]
    paths = os.pathsep.join(filter(None, [str(PACKAGE_ROOT), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": paths, "SIDELONG_PASSPHRASE": PASSPHRASE}
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=output, stderr=errors) as child,
    ):
        try:
            assert child.stdin is not None
            with child.stdin:
                if temporary is not None:
                    child.stdin.write(pack_for_child(temporary))
            yield child, errors
        finally:
            child.terminate()


def _last_line(errors: IO[bytes]) -> str:
    errors.seek(0)
    return errors.read().decode(errors="replace").strip().rpartition("\n")[2]


def peak_mb() -> float:
    """The most memory that this process has held."""
    if sys.platform == "win32":
        return float(psutil.Process().memory_info().peak_wset) / BYTES_PER_MB
    import resource

    unit_bytes = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit_bytes / BYTES_PER_MB
