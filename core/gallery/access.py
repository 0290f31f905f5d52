"""Who is acting, and what they may do.

The window sets the acting member of staff when someone signs in, and its jobs inherit that. Commands and background
threads act as the system's account, which holds the gallery's key and so may do anything.
"""

import socket
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import StrEnum
from functools import cache
from typing import Any, NamedTuple

import psutil

from core.errors import SidelongError


class Role(StrEnum):
    MANAGER = "manager"
    DESK = "desk"


class Permission(StrEnum):
    """An action that needs a manager. The value completes the sentence "Only a manager may"."""

    ERASE = "erase people or faces"
    EXPORT = "export"
    MERGE = "merge records"
    IMPORT = "import"
    SETTINGS = "change the settings"
    DOORS = "change the doors"
    STAFF = "change the staff"

    @property
    def refusal(self) -> str:
        return f"Only a manager may {self}. Lock the window, and ask one to sign in."


class Account(NamedTuple):
    name: str
    role: Role

    @property
    def is_manager(self) -> bool:
        return self.role is Role.MANAGER


class NotAllowedError(SidelongError):
    """The member of staff who is signed in may not do this."""


NOBODY = Account("", Role.DESK)  # acts while the window is locked
acting = ContextVar[Account | None]("acting", default=None)


@contextmanager
def acting_as(account: Account | None) -> Iterator[None]:
    token = acting.set(account)
    try:
        yield
    finally:
        acting.reset(token)


def may(_permission: Permission) -> bool:
    account = acting.get()
    return account is None or account.is_manager


def require(permission: Permission) -> None:
    if not may(permission):
        raise NotAllowedError(permission.refusal)


def require_for_groups(groups: Iterable[str], doors: Any) -> None:
    """Raises if a door rule names one of these groups and the operator is no manager, as the group opens that door.

    `doors` is the site record of the door rules. A rule with `desk_adds` lets desk staff manage its groups too.
    """
    if not may(Permission.DOORS):
        rules = [rule for rule in (doors or {}).get("rules", ()) if not rule.get("desk_adds")]
        guarded = {group.casefold() for rule in rules for group in rule["groups"]}
        if group := next((each for each in groups if each.casefold() in guarded), None):
            raise NotAllowedError(f"A door rule names {group}, so only a manager may add to it or change its members.")


def operator_name() -> str:
    """The member of staff who is signed in, or else the account that runs this program."""
    return (acting.get() or NOBODY).name or _system_account()


def audited_operator() -> str:
    """The operator for an audit entry: "Ada (kiosk@desk-pc)", or only "kiosk@desk-pc" if nobody is signed in."""
    name, account = (acting.get() or NOBODY).name, f"{_system_account()}@{socket.gethostname()}"
    return f"{name} ({account})" if name else account


@cache
def _system_account() -> str:
    return str(psutil.Process().username())
