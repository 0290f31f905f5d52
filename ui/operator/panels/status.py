"""The status bar."""

from datetime import timedelta

from PySide6.QtWidgets import QStatusBar

from core.recognition.recogniser import Status
from ui.operator.wording import METHOD_NAMES, ago
from ui.widgets.layout import STRETCH, as_widget, row
from ui.widgets.text import ElidedLabel

OVERDUE = timedelta(days=2)


class StatusBar(QStatusBar):
    def __init__(self) -> None:
        super().__init__(sizeGripEnabled=False)
        self.rates, self.method, self.liveness, self.backup = (ElidedLabel(role="small") for _ in range(4))
        layout = row(self.method, self.liveness, STRETCH, self.backup, self.rates, gap=28, margin=(12, 2, 12, 2))
        self.addPermanentWidget(as_widget(layout), 1)

    def show_rates(self, frames_per_s: float, scenes_per_s: float) -> None:
        self.rates.setText(f"Feed {frames_per_s:.0f} fps · recognition {scenes_per_s:.0f} fps")

    def show_method(self, status: Status) -> None:
        text = f"Deciding: {METHOD_NAMES[status.method]}{', with its paper’s settings' * (status.preset == 'paper')}"
        if status.to_build:
            upcoming = METHOD_NAMES[status.upcoming_method]
            text += f" · making templates for {upcoming}, {status.built:,} of {status.to_build:,}"
        elif not status.ready:
            text += " · loading people"
        self.method.setText(text)

    def show_liveness(self, *, has_depth: bool | None) -> None:
        if has_depth is None:
            self.liveness.say("")
        elif has_depth:
            self.liveness.say("Liveness checked by depth")
        else:
            self.liveness.say("Liveness unchecked: no depth", "warning")

    def show_backup(self, age: timedelta | None, *, is_daily: bool) -> None:
        if age is None:
            self.backup.say("No backup yet" if is_daily else "No daily backup: set a folder in Settings")
        else:
            text = f"Last backup {ago(age)}{'' if is_daily else '; daily backups are off'}"
            self.backup.say(text, "warning" if age > OVERDUE else "")
