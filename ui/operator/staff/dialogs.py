"""Making the first manager, keeping the list of staff, and changing one's own passphrase."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from core.gallery.access import Account, Role, acting
from ui.operator.desk import Desk, DeskDialog
from ui.operator.panels.log_table import LogTable
from ui.widgets.fields import NewSecret, drop_down, hidden_field
from ui.widgets.layout import STRETCH, FormLine, as_widget, column, form, row
from ui.widgets.task_dialog import Answers

ROLES = (
    "The desk enrols, checks in and corrects visits. Only a manager erases, exports, merges, imports, and changes "
    "settings, doors and staff."
)
RISK = (
    "Anyone at this window can then erase people, export every face and change the doors, and the audit log names only "
    "this computer’s account. The choice is audited, and can be changed under Staff."
)


class _PassphraseDialog(DeskDialog):
    """A form that ends in a new passphrase."""

    def lay_out_form(self, lines: Sequence[FormLine], answers: Answers) -> None:
        """The last of the answers is the primary one."""
        self.passphrase = NewSecret.passphrase()
        self.lay_out(as_widget(form(*lines, *self.passphrase.lines)), answers, primary=list(answers)[-1:])
        self.resize(620, self.sizeHint().height())


class FirstManagerDialog(_PassphraseDialog):
    """Makes the first account. If it is closed, a notice goes on asking for one."""

    def __init__(self, desk: Desk) -> None:
        text = f"With a manager, the window locks when it is left and the audit log says who did what. {ROLES}"
        super().__init__(desk, "Name a manager", text)
        self.name = QLineEdit()
        answers: Answers = {"Go without…": partial(_confirm_going_without, self), "Make me manager": self._add}
        self.lay_out_form([("Your name", self.name)], answers)

    def _add(self) -> None:
        name, passphrase = self.name.text(), self.passphrase.text()
        self.change(lambda _: self.gallery.staff.add(name, Role.MANAGER, passphrase))


class ChangePassphraseDialog(_PassphraseDialog):
    """Sets an account's passphrase. Changing one's own takes the present one."""

    def __init__(self, desk: Desk, account: Account, parent: QWidget | None = None) -> None:
        self._name, self.present = account.name, hidden_field() if account == acting.get() else None
        if self.present is None:
            super().__init__(desk, "New passphrase", f"For {account.name}. This is audited.", parent)
            self.lay_out_form([], {"Cancel": self.reject, "Set": self._set})
        else:
            super().__init__(desk, "Your passphrase", f"You are signed in as {account.name}.", parent)
            self.lay_out_form([("Present passphrase", self.present)], {"Cancel": self.reject, "Change": self._set})

    def _set(self) -> None:
        new, present = self.passphrase.text(), None if self.present is None else self.present.text()
        self.change(lambda _: self.gallery.staff.set_passphrase(self._name, new, present=present))


class NewAccountDialog(_PassphraseDialog):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(desk, "Add to the staff", "Let them type their passphrase themselves.", parent)
        self.name, self.role = QLineEdit(), drop_down("Role", {role: role.capitalize() for role in Role}, Role.DESK)
        self.lay_out_form([("Name", self.name), ("Role", self.role)], {"Cancel": self.reject, "Add": self._add})

    def _add(self) -> None:
        name, role, passphrase = self.name.text(), Role(self.role.currentData()), self.passphrase.text()
        self.change(lambda _: self.gallery.staff.add(name, role, passphrase))


class StaffDialog(DeskDialog):
    """The manager's list of accounts. Each change is saved at once."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Staff", ROLES)
        self._staff = desk.gallery.staff
        self.table = LogTable("Staff", {"Name": None, "Role": 140}, _cells)
        actions = row(
            self.add_button("Add…", lambda: NewAccountDialog(self, desk).open_then(self.refresh)),
            self.add_button("New passphrase…", self._set_passphrase),
            self.add_button("Change role", self._change_role),
            self.add_button("Remove…", self._remove),
            STRETCH,
        )
        answers: Answers = {"Go without…": partial(_confirm_going_without, self), "Close": self.reject}
        self.lay_out(column(self.table, actions, grow=self.table), answers)
        self.resize(640, 460)
        self.refresh()

    @property
    def _selected(self) -> Account:
        return self.table.require_entry("Select someone first.")

    def refresh(self, *_: object) -> None:
        self.say("")
        self.table.show_entries(self._staff.accounts, "Nobody.")

    def _set_passphrase(self) -> None:
        ChangePassphraseDialog(self.desk, self._selected, self).open_then(self.refresh)

    def _change_role(self) -> None:
        name, role = self._selected.name, Role.DESK if self._selected.is_manager else Role.MANAGER
        self.save(lambda: self._staff.set_role(name, role))

    def _remove(self) -> None:
        name, text = self._selected.name, "They can no longer sign in. The audit log keeps their name."
        remove = partial(self.save, lambda: self._staff.remove(name))
        self.confirm(f"Remove {name}?", text, "Remove", remove)


def _cells(account: Account) -> list[str]:
    return [account.name, account.role.capitalize()]


def _confirm_going_without(dialog: DeskDialog) -> None:
    go_without = partial(dialog.change, lambda _: dialog.gallery.staff.go_without())
    dialog.confirm("Go without staff accounts?", RISK, "Go without", go_without)
