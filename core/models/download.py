"""Fetches the model files from huggingface.co. Nothing else in the product reaches the hub."""

import hashlib
import os
import time
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path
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
TRANSIENT = {None, HTTPStatus.TOO_MANY_REQUESTS, *range(500, 600)}  # statuses worth a retry; None if there was none


def download_models(*, progress: Callable[[int, int], None] = lambda *_: None, cancel: Event | None = None) -> None:
    """Fetch the files that are missing or damaged, calling `progress(bytes so far, bytes in all)`.

    A file is stored only after its hash is checked. `HF_ENDPOINT` names a mirror.
    """
    wanted = [status for status in model_status() if status.condition is not Condition.READY]
    total_bytes, done_bytes = sum(status.file.size_bytes for status in wanted), 0

    def report(file_bytes: int) -> None:
        progress(done_bytes + file_bytes, total_bytes)

    for file, path, _ in wanted:
        content = _fetched_with_retries(file, report, cancel or Event())
        if hashlib.sha256(content).hexdigest() != file.sha256:
            raise _failure(file, "what arrived has the wrong SHA-256, so it was thrown away")
        _store(content, path)
        done_bytes += file.size_bytes


def _fetched_with_retries(file: ModelFile, report: Callable[[int], None], cancel: Event) -> bytearray:
    from huggingface_hub import hf_hub_url

    revision, pauses_s = file.revision, list(RETRY_AFTER_S)
    while True:
        url = hf_hub_url(file.repository, file.name, revision=revision, endpoint=os.environ.get("HF_ENDPOINT") or None)
        request = _Request(url, file.size_bytes)
        if not (fault := request.perform(report, cancel)):
            return request.content
        if request.status == HTTPStatus.NOT_FOUND and revision != "main":
            revision = "main"  # A mirror may keep no history. The hash still decides.
        elif request.status in TRANSIENT and pauses_s:
            cancel.wait(pauses_s.pop(0))
        else:
            raise _failure(file, fault)


class _Request:
    """One attempt at a file. A thread fills `content`, while the caller's thread enforces the deadline.

    A socket's timeout covers neither the name look-up nor the sum over a host's many addresses, and the hub library's
    own download retries for minutes.
    """

    def __init__(self, url: str, max_bytes: int) -> None:
        self.content = bytearray()
        self.status: int | None = None  # the HTTP status of a refusal
        self._url, self._max_bytes, self._fault = url, max_bytes, ""
        self._deadline_s = time.monotonic() + NEXT_BYTES_WITHIN_S  # for the client to load
        self._abandoned = Event()

    def perform(self, report: Callable[[int], None], cancel: Event) -> str:
        """Makes the request, and reports the bytes received so far. Returns why it failed, or ""."""
        thread = Thread(target=self._run, name="model download", daemon=True)
        thread.start()
        try:
            while not cancel.is_set():
                thread.join(CANCEL_CHECK_S)
                has_ended = not thread.is_alive()
                report(min(len(self.content), self._max_bytes))
                if has_ended:
                    return self._fault
                if time.monotonic() > self._deadline_s:
                    return "the hub is out of reach (no answer in time)"
            raise SidelongError("The download was cancelled.")
        finally:
            self._abandoned.set()
            thread.join(CANCEL_CHECK_S * 4)

    def _run(self) -> None:
        try:
            self._fault = self._receive()
        except Exception as error:  # Handed to the thread that waits, whatever it is.
            self._fault = f"the hub is out of reach ({str(error).rstrip('.') or type(error).__name__})"

    def _receive(self) -> str:
        """Follows redirects and reads the content. Returns why it failed, or ""."""
        from huggingface_hub import get_session

        try:
            client = get_session()
        except ValueError:  # Its text would repeat the proxy's password.
            return "the proxy's address must begin with http://, https:// or socks5://"
        for _ in range(MAX_REDIRECTS):
            self._deadline_s = time.monotonic() + ANSWER_WITHIN_S
            with client.stream("GET", self._url, timeout=NEXT_BYTES_WITHIN_S, follow_redirects=False) as response:
                if response.is_success:
                    for chunk in response.iter_bytes():
                        self._deadline_s = time.monotonic() + NEXT_BYTES_WITHIN_S
                        self.content += chunk
                        if self._abandoned.is_set() or len(self.content) > self._max_bytes:
                            break
                    return ""
                if not response.has_redirect_location or self._abandoned.is_set():
                    break
                self._url = urljoin(self._url, response.headers["Location"])
        self.status = response.status_code
        return f"the hub answered {response.status_code} {response.reason_phrase}"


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
