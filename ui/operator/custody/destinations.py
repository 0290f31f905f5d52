"""Setting up, testing and watching the destinations of the kiosk's events."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton, QWidget

from core.gallery import Gallery
from core.kiosk.delivery.destination import ADDRESS, Destination, Field
from core.kiosk.delivery.destinations import DESTINATIONS, configured, prepare, send_test, turn_off, turn_on
from core.kiosk.delivery.state import state_of
from ui.operator.desk import Desk, DeskDialog
from ui.widgets.fields import hidden_field
from ui.widgets.layout import STRETCH, Card, FormLine, button, column, form, row, tabbed
from ui.widgets.task_dialog import Answers
from ui.widgets.text import TOP, PlainLabel
from ui.widgets.timers import every

ABOUT = (
    "Every kiosk of this gallery sends its events here, with names but never a picture. “admit” is sent at once or "
    "not at all, but a stalled receiver may read it late, so a door must check its “expires”. Visits are sent until "
    "they arrive."
)
TURNING_OFF = (
    "Its address and secrets are forgotten. Visits that are waiting are never sent, and stay in the visit log."
)
COPIED = "A new secret is on the clipboard. Paste it into the receiver, then save: it is never shown."
SAVED = "Saved. Kiosks follow at once."
TONES = {"off": "muted", "untried": "", "working": "good", "failing": "bad"}
REFRESH_MS = 500


class DestinationPage(QWidget):
    """One destination's fields and state. A saved address or secret is never put back into a field."""

    def __init__(self, gallery: Gallery, name: str, say: Callable[[str, str], None]) -> None:
        super().__init__()
        self.name, self.kind = name, DESTINATIONS[name]
        self._gallery, self._say = gallery, say
        self.fields = {field.name: hidden_field() if field.secret else QLineEdit() for field in self.kind.fields}
        self.makers: dict[str, QPushButton] = {}
        self.state, self.details = PlainLabel(role="heading"), PlainLabel(wrap=True, align=TOP)
        card = Card()
        card.setLayout(column(self.state, self.details, gap=4, margin=12))
        lines: list[FormLine] = []
        for field in self.kind.fields:
            box = self.fields[field.name]
            box.setAccessibleName(field.label)
            box.setAccessibleDescription(field.help)
            if field.make:
                self.makers[field.name] = button("Make and copy", partial(self._make_secret, box, field.make))
            lines.append((field.label, row(box, self.makers[field.name]) if field.make else box))
        about = PlainLabel(self.kind.about, role="muted", wrap=True)
        self.setLayout(column(about, form(*lines), STRETCH, card, gap=14))
        self.reset()

    def reset(self) -> None:
        saved = configured(self._gallery, self.name)
        for field in self.kind.fields:
            box, value = self.fields[field.name], saved.values[field.name] if saved else field.default
            box.setText("" if _is_never_shown(field) else value)
            if saved and value and _is_never_shown(field):
                box.setPlaceholderText(f"{'Saved' if field.secret else saved.label}. Type here to replace it.")
            else:
                box.setPlaceholderText(field.help)

    def destination(self) -> Destination:
        """The saved destination, with whatever has been typed."""
        typed = {field: self.fields[field.name].text() for field in self.kind.fields}
        changes = {field.name: text for field, text in typed.items() if text or not _is_never_shown(field)}
        return prepare(self._gallery, self.name, changes)

    def _make_secret(self, box: QLineEdit, make: Callable[[], str]) -> None:
        box.setText(make())
        QApplication.clipboard().setText(box.text())
        self._say(COPIED, "")


def _is_never_shown(field: Field) -> bool:
    return field.secret or field.name == ADDRESS


class DestinationsDialog(DeskDialog):
    """A page for each destination. Test uses what is typed, so that a mistake shows before it is saved."""

    def __init__(self, desk: Desk, parent: QWidget | None = None) -> None:
        super().__init__(desk, "Webhook and MQTT", ABOUT, parent)
        self.pages = {name: DestinationPage(desk.gallery, name, self.say) for name in DESTINATIONS}
        self.tabs = tabbed("Destinations", self.pages, gap=16)
        self.tabs.currentChanged.connect(self.outcome.clear)
        self.tabs.currentChanged.connect(self._show_states)
        answers: Answers = {"Close": self.reject, "Turn off…": self._turn_off, "Test": self._test, "Save": self._save}
        self.lay_out(self.tabs, answers, primary=["Save"])
        every(self, REFRESH_MS, self._show_states)
        self._show_states()
        self.resize(800, 600)

    @property
    def page(self) -> DestinationPage:
        return list(self.pages.values())[self.tabs.currentIndex()]

    def _show_states(self) -> None:
        for index, page in enumerate(self.pages.values()):
            state = state_of(self.gallery, page.name)
            self.tabs.setTabText(index, f"{page.kind.title}: {state.word}")
            page.state.say(state.word.capitalize(), TONES[state.word])
            page.details.setText("\n".join(state.lines) or "Nothing is sent.")
            if page is self.page:
                self.buttons["Turn off…"].setEnabled(state.word != "off")

    def _test(self) -> None:
        name, destination = self.page.name, self.page.destination()

        def finish(outcome: str, tone: str = "bad") -> None:
            self.buttons["Test"].setEnabled(True)
            self.say(outcome, tone)
            self._show_states()

        self.buttons["Test"].setEnabled(False)
        self.say(f"Sending a test event to {destination.label}", "muted")
        saved = configured(self.gallery, name)
        is_saved = saved is not None and saved.values == destination.values
        took = f"{destination.label} took the test event.{'' if is_saved else ' Save to use these settings.'}"
        self.run(lambda _: send_test(self.gallery, name, destination), lambda _: finish(took, "good"), finish)

    def _save(self) -> None:
        destination = self.page.destination()
        self._store(partial(turn_on, self.gallery, self.page.name, destination), SAVED)

    def _turn_off(self) -> None:
        turn = partial(self._store, partial(turn_off, self.gallery, self.page.name), "Turned off.")
        self.confirm(f"Turn {self.page.kind.title} off?", TURNING_OFF, "Turn off", turn)

    def _store(self, work: Callable[[], None], outcome: str) -> None:
        page = self.page

        def finish(_: None) -> None:
            page.reset()
            self.say(outcome, "good")
            self._show_states()

        self.change(lambda _: work(), finish)
