"""Locks the window when nobody has used it for a while, and signs the staff in."""

import time

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut, QWindow

from core.gallery.access import NOBODY, Account, acting
from ui.operator.desk import Action, Desk
from ui.operator.staff.dialogs import ChangePassphraseDialog, FirstManagerDialog, StaffDialog
from ui.widgets.layout import as_widget, button, row
from ui.widgets.text import PlainLabel

CHECK_MS = 500
LOCK_KEY = "Ctrl+L"
REASON = "locked"
INPUT = {QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress, QEvent.Type.MouseMove, QEvent.Type.Wheel}


class Locking(Action):
    """At a site with staff, the window starts locked. It also locks when it is left alone or a kiosk covers it."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._staff, self._form = desk.gallery.staff, desk.window.sign_in
        self._last_name = ""  # the name of whoever was last signed in
        self._used_s = time.monotonic()
        self.who = PlainLabel(role="small")
        self.staff = button("Staff…", self.open_staff, role="link")
        tip = f"Lock the window, or change who is signed in ({LOCK_KEY})"
        self.lock_now = button("Lock", self.lock, role="link", tip=tip)
        self._bar = as_widget(row(self.who, self.staff, self.lock_now, gap=4))
        self.window.status.addPermanentWidget(self._bar)
        self._form.sign_in_wanted.connect(self._sign_in)
        QShortcut(QKeySequence(LOCK_KEY), self.window).activated.connect(self.lock)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.focusWindowChanged.connect(self._watch_input)
        desk.every(CHECK_MS, self._check)
        self._act_as(None)
        self._check()

    def close(self) -> None:
        acting.set(None)

    def lock(self) -> None:
        if self._staff.must_sign_in and acting.get() != NOBODY:
            self.desk.withholding.begin(REASON)
            self._act_as(NOBODY)

    def admit(self, account: Account | None) -> None:
        """Unlocks the window for an account that has signed in, or with None for a site without staff."""
        if account and account.name != self._last_name:
            self.desk.withholding.discard()
            self.desk.notices.withdraw("fault")  # such as a refusal, which may not hold for them
        self._last_name, self._used_s = account.name if account else "", time.monotonic()
        self._act_as(account)
        self.desk.withholding.end(REASON)

    def open_staff(self) -> None:
        if (account := acting.get()) is None:
            FirstManagerDialog(self.desk).open_then(self.admit)
        else:
            (StaffDialog(self.desk) if account.is_manager else ChangePassphraseDialog(self.desk, account)).open()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in INPUT:
            self._used_s = time.monotonic()
        return False

    def _watch_input(self, window: QWindow | None) -> None:
        """Watch the window that has the focus. A filter on the whole application would slow every repaint."""
        if window is not None:
            window.installEventFilter(self)

    def _check(self) -> None:
        account, accounts = acting.get(), self._staff.accounts
        self._form.show_names([each.name for each in accounts])
        is_left = time.monotonic() - self._used_s > 60 * self.gallery.settings.lock_after_minutes
        if not self._staff.must_sign_in:
            if account is not None:
                self.admit(None)
        elif is_left or account not in accounts or not self.window.isVisible():
            self.lock()

    def _sign_in(self, name: str, passphrase: str) -> None:
        self.jobs.run(lambda _: self._staff.sign_in(name, passphrase), self.admit, failed=self._form.show_outcome)

    def _act_as(self, account: Account | None) -> None:
        acting.set(account)
        self.who.setText(f"{account.name}, {account.role}" if account else "")
        self.staff.setText("Staff…" if account is None or account.is_manager else "Passphrase…")
        self.lock_now.setVisible(account is not None)
        self._bar.setVisible(account != NOBODY)
        self.window.show_locked(account == NOBODY)
