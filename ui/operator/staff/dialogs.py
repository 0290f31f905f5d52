"""Making the first manager, keeping the list of staff, and changing one's own passphrase."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from core.errors import SidelongError
from core.gallery.access import Account, Role
from ui.operator.custody.kiosk_screen import choice_of
from ui.operator.desk import Desk
from ui.operator.panels.log_table import LogTable
from ui.widgets.dialogs import Choice, Question
from ui.widgets.layout import STRETCH, column, holding, row
from ui.widgets.secret import NewSecret, hidden_field
from ui.widgets.task_dialog import TaskDialog, form

ROLES = (
    "The desk enrols, checks in and corrects visits. Only a manager erases, exports, merges, imports, and changes "
    "settings, doors and staff."
)
RISK = (
    "Anyone at this window can then erase people, export every face and change the doors, and the audit log names only "
    "this computer’s account. The choice is audited, and can be changed under Staff."
)


class _PassphraseDialog(TaskDialog):
    """A form that ends in a new passphrase."""

    def __init__(self, parent: QWidget, desk: Desk, title: str, text: str) -> None:
        super().__init__(parent, desk.jobs, title, text)
        self.passphrase = NewSecret.passphrase()

    def ask(
        self,
        lines: list[tuple[str, QWidget]],
        answer: str,
        saving: Callable[[str], Callable[[], object]],
        *others: Choice,
    ) -> None:
        """Lays the form out. `saving` gets the passphrase and returns the work, after which the dialog closes."""

        def submit() -> None:
            try:
                save = saving(self.passphrase.text())
            except SidelongError as error:
                self.say(str(error))
                return
            self.change(lambda _: save(), lambda _: self.accept(), "Saving…")

        buttons = [self.add_button(each.text, each.action) for each in others or [Choice("Cancel", self.reject)]]
        self.lay_out(
            holding(form(*lines, *self.passphrase.lines)), *buttons, self.add_button(answer, submit, role="primary")
        )
        self.buttons[answer].setDefault(True)
        self.resize(620, self.sizeHint().height())


class FirstManagerDialog(_PassphraseDialog):
    """Closing it decides nothing."""

    def __init__(self, desk: Desk, made: Callable[[Account], object]) -> None:
        text = f"With a manager, the window locks when it is left and the audit log says who did what. {ROLES}"
        super().__init__(desk.window, desk, "Name a manager", text)
        self.name, staff, added = QLineEdit(), desk.gallery.staff, list[Account]()

        def add(name: str, passphrase: str) -> None:
            added.append(staff.add(name, Role.MANAGER, passphrase))

        self.ask(
            [("Your name", self.name)],
            "Make me manager",
            lambda passphrase: partial(add, self.name.text(), passphrase),
            Choice("Go without…", partial(_confirm_going_without, self, desk)),
        )
        self.accepted.connect(lambda: made(added[0]) if added else None)


class OwnPassphraseDialog(_PassphraseDialog):
    def __init__(self, desk: Desk, account: Account, parent: QWidget | None = None) -> None:
        super().__init__(parent or desk.window, desk, "Your passphrase", f"You are signed in as {account.name}.")
        self.present, change = hidden_field(), partial(desk.gallery.staff.set_passphrase, account.name)
        self.ask(
            [("Present passphrase", self.present)],
            "Change",
            lambda new: partial(change, new, present=self.present.text()),
        )


class NewAccountDialog(_PassphraseDialog):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent, desk, "Add to the staff", "Let them type their passphrase themselves.")
        self.name, self.role = QLineEdit(), choice_of({role: role.capitalize() for role in Role}, Role.DESK)
        self.ask(
            [("Name", self.name), ("Role", self.role)],
            "Add",
            lambda passphrase: partial(
                desk.gallery.staff.add, self.name.text(), Role(self.role.currentData()), passphrase
            ),
        )


class StaffDialog(TaskDialog):
    """For a manager. Each change is saved at once."""

    def __init__(self, desk: Desk, account: Account) -> None:
        super().__init__(desk.window, desk.jobs, "Staff", ROLES)
        self._desk, self._staff, self._account = desk, desk.gallery.staff, account
        self.table = LogTable[Account]({"Name": None, "Role": 140}, lambda each: [each.name, each.role.capitalize()])
        self.table.setAccessibleName("Staff")
        acts = {"New passphrase…": self._set_passphrase, "Change role": self._change_role, "Remove…": self._remove}
        for_one = [self.add_button(text, partial(self._with_selected, act)) for text, act in acts.items()]
        add = self.add_button("Add…", lambda: self._open(NewAccountDialog(self, desk)))
        without = self.add_button("Go without…", partial(_confirm_going_without, self, desk))
        body = column(self.table, row(add, *for_one, STRETCH), grow=self.table)
        self.lay_out(body, without, self.add_button("Close", self.reject))
        self.resize(640, 460)
        self._list()

    def _list(self, *_: object) -> None:
        self.say("")
        self.table.show_entries(self._staff.accounts, "Nobody.")

    def _open(self, dialog: TaskDialog) -> None:
        dialog.accepted.connect(self._list)
        dialog.open()

    def _with_selected(self, act: Callable[[Account], None]) -> None:
        if self.table.entry is None:
            self.say("Select someone first.")
        else:
            act(self.table.entry)

    def _set_passphrase(self, account: Account) -> None:
        if account == self._account:
            self._open(OwnPassphraseDialog(self._desk, account, self))
            return
        dialog = _PassphraseDialog(self, self._desk, "New passphrase", f"For {account.name}. This is audited.")
        dialog.ask([], "Set", lambda new: partial(self._staff.set_passphrase, account.name, new))
        self._open(dialog)

    def _change_role(self, account: Account) -> None:
        role = Role.DESK if account.is_manager else Role.MANAGER
        self.change(lambda _: self._staff.set_role(account.name, role), self._list, "Saving…")

    def _remove(self, account: Account) -> None:
        remove = partial(self.change, lambda _: self._staff.remove(account.name), self._list, "Saving…")
        text = "They can no longer sign in. The audit log keeps their name."
        Question(self, f"Remove {account.name}?", text, [Choice("Remove", remove, "danger")]).open()


def _confirm_going_without(dialog: TaskDialog, desk: Desk) -> None:
    go = partial(dialog.change, lambda _: desk.gallery.staff.go_without(), lambda _: dialog.accept(), "Saving…")
    Question(dialog, "Go without staff accounts?", RISK, [Choice("Go without", go, "danger")]).open()
