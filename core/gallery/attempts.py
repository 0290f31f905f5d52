"""Hashing PINs and staff passphrases, and slowing down guesses at them."""

import hmac
import json
import logging
import math
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, TypedDict

import msgspec

from core.errors import SidelongError, StorageError
from core.gallery.storage.vault import stretch
from core.runtime.private_files import write_private_file

log = logging.getLogger(__name__)

MIN_PASSPHRASE_CHARACTERS = 8  # the usual minimum for a secret that a person picks
SCRYPT_COST = 2**15  # 32 MB
# A slip or two costs nothing, and trying all four-digit PINs takes over three months.
FREE_ATTEMPTS = 3
FIRST_WAIT_S = 15.0
LONGEST_WAIT_S = 900.0

Hex = Annotated[str, msgspec.Meta(pattern=r"^([0-9a-f]{2})+\Z")]


class Hashed(TypedDict):
    salt: Hex
    hash: Hex
    cost: Annotated[int, msgspec.Meta(gt=1, le=2**17)]


def hashed(secret: str) -> Hashed:
    salt = secrets.token_bytes(16)
    return {"salt": salt.hex(), "cost": SCRYPT_COST, "hash": stretch(secret, salt, cost=SCRYPT_COST).hex()}


class Attempts:
    """Checks PINs and passphrases. Failures are counted in a local file, so it works without the database."""

    def __init__(self, folder: Path, record_act: Callable[[str, None, str], None]) -> None:
        self._file, self._record_act = folder / "wrong-attempts.json", record_act
        self._lock = threading.Lock()
        self._failures: dict[str, tuple[int, float]] = {}  # by salt: how many in a row, and the time of the last
        with suppress(OSError, msgspec.DecodeError):
            self._failures = msgspec.json.decode(self._file.read_bytes(), type=dict[str, tuple[int, float]])

    def wait_s(self, stored: Hashed) -> float:
        """Seconds until the next attempt is allowed. Each failure doubles it, and a new secret resets it."""
        count, failed_s = self._failures.get(stored["salt"], (0, 0.0))
        if count < FREE_ATTEMPTS:
            return 0.0
        failed_s = min(failed_s, time.time())  # a clock that is set back must not lock the operator out
        self._failures[stored["salt"]] = count, failed_s
        wait_s = min(FIRST_WAIT_S * 2.0 ** min(count - FREE_ATTEMPTS, 10), LONGEST_WAIT_S)
        return max(failed_s + wait_s - time.time(), 0.0)

    def check(self, typed: str, stored: Hashed, *, what: str, act: str, whose: str = "") -> bool:
        """True if `typed` is the secret. Audits `act` or a wrong `what`. Raises while `wait_s` is above 0."""
        with self._lock:
            if wait_s := self.wait_s(stored):
                raise SidelongError(f"Too many wrong {what}s. Try again in {math.ceil(wait_s)} s.")
            attempt = stretch(typed, bytes.fromhex(stored["salt"]), cost=stored["cost"])
            right = hmac.compare_digest(attempt.hex(), stored["hash"])
            count, _ = self._failures.pop(stored["salt"], (0, 0.0))
            if not right:
                self._failures[stored["salt"]] = count + 1, time.time()
            try:
                write_private_file(self._file, json.dumps(self._failures).encode())
                self._record_act(act if right else f"wrong {what}", None, whose)
            except StorageError as error:  # a full disk must not lock out the operator
                log.error("An attempt at a %s was not recorded. %s", what, error)
            return right
