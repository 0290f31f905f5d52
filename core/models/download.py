"""Fetches the model files from huggingface.co. Nothing else in the product reaches the hub."""

import hashlib
import os
import time
from collections.abc import Callable, Generator
from contextlib import closing
from http import HTTPStatus
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Thread
from urllib.parse import urljoin
from uuid import uuid4

from core.errors import SidelongError
from core.models.files import Condition, ModelFile, model_status, models_folder

# A slow link gets through, and a machine without a network is told so within 20 s.
ANSWER_WITHIN_S = 5.0  # for each server that a redirect leads to
NEXT_BYTES_WITHIN_S = 10.0
RETRY_AFTER_S = 0.5, 2.0
MAX_REDIRECTS = 10
CANCEL_CHECK_S = 0.05


class DownloadCancelledError(SidelongError):
    """The user gave the download up."""


class _RequestError(Exception):
    """Why one request failed, with the HTTP status if there was an answer."""

    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__(cause)
        self.status = status

    @property
    def is_transient(self) -> bool:
        return self.status in {None, HTTPStatus.TOO_MANY_REQUESTS, *range(500, 600)}


# Content, empty at the start of each request; a fault; or None for the end.
_Arrival = bytes | _RequestError | None


def download_models(*, progress: Callable[[int, int], None] | None = None, cancel: Event | None = None) -> None:
    """Fetch whichever files are not whole, calling `progress(bytes so far, bytes in all)`.

    A file takes its place only after its hash is checked. `HF_ENDPOINT` names a mirror.
    """
    wanted = [status for status in model_status() if status.condition is not Condition.READY]
    total_bytes, done_bytes = sum(status.file.size_bytes for status in wanted), 0

    def report(file_bytes: int) -> None:
        if progress:
            progress(done_bytes + file_bytes, total_bytes)

    for file, path, _ in wanted:
        content = _fetched_with_retries(file, report, cancel or Event())
        if hashlib.sha256(content).hexdigest() != file.sha256:
            raise _failure(file, "what arrived has the wrong SHA-256, so it was thrown away")
        _store(content, path)
        done_bytes += file.size_bytes


def _fetched_with_retries(file: ModelFile, report: Callable[[int], None], cancel: Event) -> bytearray:
    revision, pauses_s = file.revision, list(RETRY_AFTER_S)
    while True:
        content = bytearray()
        try:
            with closing(_received(file, revision, cancel)) as chunks:
                for chunk in chunks:
                    content += chunk
                    if len(content) > file.size_bytes:
                        break
                    report(len(content))
            return content
        except _RequestError as error:
            if error.status == HTTPStatus.NOT_FOUND and revision != "main":
                revision = "main"  # A mirror may keep no history. The hash still decides.
            elif error.is_transient and pauses_s:
                cancel.wait(pauses_s.pop(0))
            else:
                raise _failure(file, str(error)) from None


def _received(file: ModelFile, revision: str, cancel: Event) -> Generator[bytes, None, None]:
    """The file's content, piece by piece.

    A socket's timeout covers neither the name look-up nor the sum over a host's many addresses, and the hub library's
    own download retries for minutes. So a thread makes the request, and this one keeps the time.
    """
    from huggingface_hub import hf_hub_url

    url = hf_hub_url(file.repository, file.name, revision=revision, endpoint=os.environ.get("HF_ENDPOINT") or None)
    arrivals, abandoned = SimpleQueue[_Arrival](), Event()

    def request() -> None:
        try:
            with closing(_requested(url)) as chunks:
                for chunk in chunks:
                    if abandoned.is_set():
                        return
                    arrivals.put(chunk)
            arrivals.put(None)
        except _RequestError as error:
            arrivals.put(error)
        except Exception as error:  # Handed to the thread that waits, whatever it is.
            arrivals.put(_RequestError(f"the hub is out of reach ({str(error).rstrip('.') or type(error).__name__})"))

    thread = Thread(target=request, name="model download", daemon=True)
    thread.start()
    try:
        within_s = NEXT_BYTES_WITHIN_S  # for the client to load
        while (arrival := _next_arrival(arrivals, time.monotonic() + within_s, cancel)) is not None:
            if isinstance(arrival, _RequestError):
                raise arrival
            within_s = NEXT_BYTES_WITHIN_S if arrival else ANSWER_WITHIN_S
            if arrival:
                yield arrival
    finally:
        abandoned.set()
        thread.join(CANCEL_CHECK_S * 4)


def _requested(url: str) -> Generator[bytes, None, None]:
    """The content at an address, with an empty piece ahead of each request so that each is given its own time."""
    from huggingface_hub import get_session

    try:
        client = get_session()
    except ValueError:  # Its text would repeat the proxy's password.
        raise _RequestError("the proxy's address must begin with http://, https:// or socks5://") from None
    for _ in range(MAX_REDIRECTS):
        yield b""
        with client.stream("GET", url, timeout=NEXT_BYTES_WITHIN_S, follow_redirects=False) as response:
            if response.is_success:
                yield from response.iter_bytes()
                return
            if not response.has_redirect_location:
                break
            url = urljoin(url, response.headers["Location"])
    raise _RequestError(f"the hub answered {response.status_code} {response.reason_phrase}", response.status_code)


def _next_arrival(arrivals: SimpleQueue[_Arrival], deadline: float, cancel: Event) -> _Arrival:
    while not cancel.is_set():
        try:
            return arrivals.get(timeout=CANCEL_CHECK_S)
        except Empty:
            if time.monotonic() > deadline:
                return _RequestError("the hub is out of reach (no answer in time)")
    raise DownloadCancelledError("The download was cancelled.")


def _store(content: bytearray, path: Path) -> None:
    partial = path.with_name(f".{uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise SidelongError(
            f"Cannot write {path} ({error.strerror}). Point SIDELONG_MODELS at a folder that you can write to."
        ) from error


def _failure(file: ModelFile, cause: str) -> SidelongError:
    return SidelongError(
        f"Could not download {file.name}: {cause}. Try again later, or fetch it from "
        f"https://huggingface.co/{file.repository} on another machine and put it in {models_folder()}."
    )
