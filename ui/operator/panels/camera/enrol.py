"""The form that enrols the person in view."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QProgressBar, QSizePolicy

from core.recognition.tracks import Guidance
from ui.operator.panels.camera.sweep_gauge import SweepGauge
from ui.operator.panels.last_day import LastDay
from ui.widgets.dialogs import Choice, Question
from ui.widgets.fields import NO_LIMIT, notice_box, text_field
from ui.widgets.layout import STRETCH, Card, as_widget, button, column, row
from ui.widgets.text import CENTRE, PlainLabel

CAPTURE_KEY, ENROL_KEY = "F5", "Ctrl+N"
REF_PX = 80
NO_PICTURE = Guidance(False, "Waiting for a face to capture.")


class EnrolPanel(Card):
    """The enrolment form. It is one line until a name is typed, and then opens to show the consent notice."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._guidance = NO_PICTURE
        self._agreeing_track: int | None = None
        self._may_be_another = False
        self.is_recording = False  # a recording's cuts and loops clear the consent tick, so its advice differs
        self.notice_text = ""
        self.name = text_field("Name of the person to enrol", "Name")
        self.ref = text_field("Ref, optional", "Ref")
        self.ref.setFixedWidth(REF_PX)
        self.groups = text_field("Groups, with commas between them, optional", "Groups", limit=NO_LIMIT)
        self.last_day = LastDay(None)
        self.notice = notice_box(least_px=(0, 40))
        self.notice.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.consent = QCheckBox("They read it and agree")
        self.enlarge = button("Enlarge", self._enlarge_notice, role="link", tip="Show the notice to the person")
        self.advice = PlainLabel(wrap=True)
        self.advice.setFixedHeight(34)
        self.capture = button("Capture", role="primary", picture="camera", tip=CAPTURE_KEY)
        sweep_tip = "Capture, then keep real side views while the person turns their head"
        self.sweep = button("Sweep", picture="sweep", tip=sweep_tip)
        agreement = row(self.consent, STRETCH, self.enlarge)
        self.drop = button("Cancel", self._drop, tip="Enrol nobody (Esc)")
        actions = row(self.capture, self.sweep, self.drop, grow=self.capture)
        naming = row(PlainLabel("Enrol", role="heading"), self.name, self.ref)
        membership = row(self.groups, self.last_day, grow=self.groups)
        terms = membership, self.notice, agreement, self.advice, actions
        self._terms = as_widget(column(*terms, grow=self.notice, gap=6))
        self._form = as_widget(column(naming, self._terms, grow=self._terms, gap=6))

        self.step = PlainLabel(role="title", wrap=True, align=CENTRE)
        self.gauge, self.bar = SweepGauge(), QProgressBar()
        self.cancel, self.finish = button("Cancel"), button("Finish")
        endings = row(STRETCH, self.cancel, self.finish, STRETCH)
        # Cancel is placed away from where Capture was, or the second half of a double click would press it.
        under_way = column(STRETCH, self.step, self.gauge, self.bar, endings, STRETCH, grow={self.gauge: 100}, gap=12)
        self._under_way = as_widget(under_way)
        self._under_way.hide()
        self.setLayout(column(self._form, self._under_way, margin=10))
        self.name.textChanged.connect(self._take_name)
        self.consent.toggled.connect(self._take_tick)
        for field in self.name, self.ref, self.groups:
            field.returnPressed.connect(self.capture.click)
        QShortcut(QKeySequence(ENROL_KEY), self).activated.connect(self.name.setFocus)
        QShortcut(QKeySequence(CAPTURE_KEY), self).activated.connect(self.capture.click)
        self._refresh()

    @property
    def busy(self) -> bool:
        return self._form.isHidden()

    def show_notice(self, text: str) -> None:
        """Shows the consent notice. A new text clears the tick."""
        if text != self.notice_text:
            self.notice_text = text
            self.notice.setPlainText(text)
            self.consent.setChecked(False)

    def show_guidance(self, guidance: Guidance) -> None:
        if guidance != self._guidance:
            self._guidance = guidance
            self._refresh()

    def show_step(self, text: str, progress: float | None, *, sweeping: bool = False) -> None:
        """Shows a capture's progress in place of the form. With None for `progress`, it cannot be cancelled."""
        self.step.setText(text)
        self.bar.setMaximum(0 if progress is None else 100)
        self.bar.setValue(round(100 * (progress or 0)))
        self.cancel.setEnabled(progress is not None)
        self.gauge.setVisible(sweeping)
        self.finish.setVisible(sweeping)
        self.bar.setVisible(not sweeping)
        if not self.busy:
            self.setFocus()  # or the focus would pass to the next button, which a stray key could press
            self._form.hide()
            self._under_way.show()
            self._refresh()

    def show_form(self) -> None:
        self.bar.setMaximum(100)  # stops its animation
        self._under_way.hide()
        self._form.show()
        self.name.setFocus()
        self._refresh()

    def clear(self) -> None:
        """Empties the form and the tick for the next person."""
        self.name.setText("")
        self.ref.setText("")
        self.consent.setChecked(False)
        self.notice.verticalScrollBar().setValue(0)

    def show_subject(self, track_id: int | None) -> None:
        """Ties the consent tick to the first face that is seen with it, and clears it if another takes its place."""
        if not self.consent.isChecked() or self.busy or track_id is None:
            return
        if self._agreeing_track is None:
            self._agreeing_track = track_id
        elif self._agreeing_track != track_id:
            self.consent.setChecked(False)
            self._may_be_another = True
            self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.busy:
            self.cancel.click()
        else:
            self._drop()

    def _drop(self) -> None:
        self.name.setFocus()
        self.clear()

    def _take_name(self, name: str) -> None:
        if not name.strip():  # these fields are now hidden, and must not carry over to the next person
            self.consent.setChecked(False)
            self.groups.setText("")
            self.last_day.show_day(None)
        self._refresh()

    def _take_tick(self) -> None:
        self._agreeing_track, self._may_be_another = None, False
        self._refresh()

    def _refresh(self) -> None:
        named, agreed = bool(self.name.text().strip()), self.consent.isChecked()
        self.is_open = named or self.busy
        self._terms.setVisible(self.is_open)
        self.changed.emit()
        if not self._guidance.ok:
            self.advice.say(self._guidance.text, "warning")
        elif named and self._may_be_another:
            remedy = "Pause the recording" if self.is_recording else "Check the name"
            self.advice.say(f"This may be someone else. {remedy}, and tick the consent again.", "warning")
        elif not agreed:
            self.advice.say("Good picture. Tick the consent to enrol.", "muted")
        else:
            self.advice.say(self._guidance.text, "good")
        for action in self.capture, self.sweep:
            action.setEnabled(self._guidance.ok and named and agreed and not self.busy)

    def _enlarge_notice(self) -> None:
        shown, box = self.notice_text, notice_box(self.notice_text, least_px=(720, 400))
        box.setProperty("role", "large")
        agree = Choice("I agree", lambda: self.consent.setChecked(shown == self.notice_text), "primary")
        Question(self, "Before you are enrolled", "Please read this.", [agree], body=box).open()
