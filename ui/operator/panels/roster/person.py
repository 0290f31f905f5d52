"""The side panel: the selected person, their consent, and their views."""

from collections.abc import Callable, Sequence
from datetime import datetime, time

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QPushButton, QStackedWidget

from core.gallery import Person, Visit
from core.members.record import NO_FACE, standing
from ui.operator.panels.roster.captures import CapturesPanel
from ui.operator.panels.roster.views import ViewsPanel
from ui.operator.wording import day, day_and_time
from ui.widgets.layout import STRETCH, Card, as_widget, button, column, row, tabbed
from ui.widgets.text import CENTRE, ElidedLabel, PlainLabel

NOBODY_SELECTED = "Choose a person from the list to see their head.\n\nWhoever is recognised appears here too."


class PersonPanel(Card):
    person_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.name, self.consent = ElidedLabel(role="title"), ElidedLabel(role="small")
        self.person: Person | None = None
        self.membership, self.last_visit = ElidedLabel(role="small"), ElidedLabel(role="small")
        self.check_in = button("Check in", role="primary", tip="Log their arrival now")
        self.edit = button("Edit", role="link", picture="rename", tip="Change their details")
        self.copy = button("Their data", role="link", picture="archive", tip="Give them their data")
        self.erase = button("Erase", role="link", picture="erase", tip="Erase this person")
        self.renew = button("Renew", role="link", tip="They agree to the same notice for a new term, from today")
        self.withdraw = button("Withdraw", role="link", tip="Erase their face, and keep their membership and visits")
        self.record = button("Record", role="link", picture="info", tip="Their record and consent")
        self.follow = QCheckBox("Follow")
        self.follow.setChecked(True)
        self.follow.setToolTip("Show whoever is recognised, and the view that matches")
        self.views, self.captures = ViewsPanel(), CapturesPanel()
        self.tabs = tabbed("Views and captures", {"Views": self.views, "Captures": self.captures}, gap=8)
        self.tabs.setCornerWidget(self.follow)
        who = column(self.name, self.last_visit, gap=0)
        top = row(who, self.check_in, grow=who)
        acts = row(self.record, self.edit, self.copy, STRETCH, self.erase, gap=0)
        terms = row(self.consent, self.renew, self.withdraw, grow=self.consent)
        self._pages = QStackedWidget()
        self._pages.addWidget(PlainLabel(NOBODY_SELECTED, role="muted", wrap=True, align=CENTRE))
        self._pages.addWidget(as_widget(column(top, self.membership, terms, acts, self.tabs, grow=self.tabs, gap=2)))
        self.setLayout(column(self._pages, margin=12))
        self.setMinimumWidth(330)

    def on_click(self, button: QPushButton, act: Callable[[Person], object]) -> None:
        """Makes one of the panel's buttons act on whoever is shown."""
        button.clicked.connect(lambda: self.person and act(self.person))

    def show_last_visit(self, visits: Sequence[Visit]) -> None:
        text = f"Checked {visits[0].direction} {day_and_time(visits[0].at)}" if visits else "No visit is logged"
        self.last_visit.setText(text)

    def show_person(self, person: Person | None) -> None:
        before, self.person = self.person, person
        if (before and before.id) != (person and person.id):
            self.last_visit.setText("")
            self.person_changed.emit()
        self._pages.setCurrentIndex(int(person is not None))
        self.name.setText(person.name if person else "")
        if person is None:
            self.consent.setText("")
            self.membership.setText("")
            return
        member = person.membership
        term = f"Member until {day(datetime.combine(member.until, time()))}" if member.until else ""
        facts = [
            person.ref and f"Ref {person.ref}",
            term if person.may_enter else standing(person),
            ", ".join(member.groups),
        ]
        self.membership.say(" · ".join(filter(None, facts)), "" if person.may_enter else "warning")
        self.membership.setVisible(any(facts))
        self.renew.setVisible(person.has_face)
        self.withdraw.setVisible(person.has_face)
        if self.tabs.isTabEnabled(0) != person.has_face:
            self.tabs.setTabEnabled(0, person.has_face)
            self.tabs.setCurrentWidget(self.views if person.has_face else self.captures)
        consent = person.consent
        if consent is None:
            self.consent.say(NO_FACE.get(person.face_removed, "No face is kept. Capture them, or add pictures."))
        elif person.expired:
            self.consent.say(f"Consent expired {day(consent.expires_at)}: not recognised", "warning")
        else:
            self.consent.say(f"{'Attested consent' if consent.attested else 'Consent'} until {day(consent.expires_at)}")
