"""The named staff who may sign in at the window. `access` says what each role may do."""

from collections.abc import Callable
from typing import Literal, TypedDict

from core.errors import SidelongError
from core.gallery.access import Account, Permission, Role, acting, acting_as, require
from core.gallery.attempts import MIN_PASSPHRASE_CHARACTERS, Attempts, Hashed, hashed
from core.gallery.person import checked_name, tidied
from core.gallery.site import SiteRecords

RECORD = "staff"  # a list. An empty one means that the site has chosen to go without.
DAMAGED = "The list of staff is damaged. Make a manager again with `sidelong staff add NAME --role manager`."


class StaffRecord(TypedDict):
    name: str
    role: Literal["manager", "desk"]
    passphrase: Hashed


class Staff:
    """The staff accounts. Changes are audited and need a manager, but anyone may change their own passphrase."""

    def __init__(self, site: SiteRecords, attempts: Attempts, refresh: Callable[[], object]) -> None:
        self._site, self._attempts, self._refresh = site, attempts, refresh

    @property
    def accounts(self) -> list[Account]:
        """All accounts, sorted by name."""
        return sorted(map(_account, self._records), key=lambda account: account.name.casefold())

    @property
    def must_sign_in(self) -> bool:
        """True if there are accounts, or if their list is damaged, which keeps the window locked."""
        return bool(self._records) or self._site.is_damaged(RECORD)

    @property
    def is_undecided(self) -> bool:
        return self._site.get(RECORD) is None and not self._site.is_damaged(RECORD)

    def sign_in(self, name: str, passphrase: str) -> Account:
        """Returns the account if the passphrase is right, or raises. Works during an outage; guesses are slowed."""
        self._refresh()
        if self._site.is_damaged(RECORD):
            raise SidelongError(DAMAGED)
        record = _named(self._records, name)
        with acting_as(None):
            stored, whose = record["passphrase"], record["name"]
            if not self._attempts.check(passphrase, stored, what="passphrase", act="sign in", whose=whose):
                raise SidelongError("The passphrase is wrong.")
        return _account(record)

    def add(self, name: str, role: Role, passphrase: str) -> Account:
        require(Permission.STAFF)
        new: StaffRecord = {"name": checked_name(name), "role": role.value, "passphrase": _hash_of_valid(passphrase)}

        def add(records: list[StaffRecord]) -> None:
            if any(each["name"].casefold() == new["name"].casefold() for each in records):
                raise SidelongError(f"{new['name']} is on the staff already.")
            records.append(new)

        self._change(add, "add staff", f"{new['name']}: {role}")
        return _account(new)

    def remove(self, name: str) -> None:
        require(Permission.STAFF)
        name = _named(self._records, name)["name"]
        self._change(lambda records: records.remove(_named(records, name)), "remove staff", name)

    def set_role(self, name: str, role: Role) -> None:
        require(Permission.STAFF)
        name = _named(self._records, name)["name"]
        self._change(
            lambda records: _named(records, name).update({"role": role.value}), "change role", f"{name}: {role}"
        )

    def set_passphrase(self, name: str, passphrase: str, *, present: str | None = None) -> None:
        """Sets a passphrase. To change their own, the signed-in user must give the `present` one."""
        name = _named(self._records, name)["name"]
        if is_own := (account := acting.get()) is not None and account.name == name:
            self.sign_in(name, present or "")
        else:
            require(Permission.STAFF)
        stored, act = _hash_of_valid(passphrase), "change passphrase" if is_own else "reset passphrase"
        self._change(lambda records: _named(records, name).update({"passphrase": stored}), act, name)

    def go_without(self) -> None:
        """Removes every account. Anyone at the window may then do anything, and the site is not asked again."""
        require(Permission.STAFF)
        self._site.put(RECORD, [], audit=("go without staff", ""))

    @property
    def _records(self) -> list[StaffRecord]:
        return self._site.get(RECORD) or []

    def _change(self, edit: Callable[[list[StaffRecord]], object], act: str, detail: str) -> None:
        def edited(stored: list[StaffRecord] | None) -> list[StaffRecord]:
            records = stored or []
            edit(records)
            if not any(_account(each).is_manager for each in records):
                raise SidelongError("The staff must include a manager. Add one first.")
            return records

        self._site.update(RECORD, edited, audit=(act, detail))


def _account(record: StaffRecord) -> Account:
    return Account(record["name"], Role(record["role"]))


def _named(records: list[StaffRecord], name: str) -> StaffRecord:
    for record in records:
        if record["name"].casefold() == tidied(name).casefold():
            return record
    raise SidelongError(f"Nobody on the staff is called {name!r}.")


def _hash_of_valid(passphrase: str) -> Hashed:
    if len(passphrase) < MIN_PASSPHRASE_CHARACTERS:
        raise SidelongError(f"A passphrase must have at least {MIN_PASSPHRASE_CHARACTERS} characters.")
    return hashed(passphrase)
