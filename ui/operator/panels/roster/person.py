"""The side panel: the selected person, their consent, and their views."""

from datetime import datetime, time

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QTabWidget

from core.gallery import Person, Visit
from core.members.record import NO_FACE, standing
from ui.operator.panels.roster.captures import CapturesPanel
from ui.operator.panels.roster.views import ViewsPanel
from ui.operator.wording import day, day_and_time
from ui.widgets.layout import STRETCH, Card, button, column, holding, row
from ui.widgets.text import ElidedLabel, PlainLabel

NOBODY_SELECTED = "Choose a person from the list to see their head.\n\nWhoever is recognised appears here too."


class PersonPanel(Card):
    edit_wanted = Signal()
    copy_wanted = Signal()
    erase_wanted = Signal()
    renewal_wanted = Signal()
    withdrawal_wanted = Signal()
    record_wanted = Signal()
    check_in_wanted = Signal()
    person_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.name, self.consent = ElidedLabel(role="title"), ElidedLabel(role="small")
        self.person: Person | None = None
        self.membership, self.last_visit = ElidedLabel(role="small"), ElidedLabel(role="small")
        self.check_in = button("Check in", self.check_in_wanted.emit, role="primary", tip="Log their arrival now")
        self.edit = button("Edit", self.edit_wanted.emit, role="link", picture="rename", tip="Change their details")
        self.copy = button(
            "Their data", self.copy_wanted.emit, role="link", picture="archive", tip="Give them their data"
        )
        self.erase = button("Erase", self.erase_wanted.emit, role="link", picture="erase", tip="Erase this person")
        renew_tip = "They agree to the same notice for a new term, from today"
        self.renew = button("Renew", self.renewal_wanted.emit, role="link", tip=renew_tip)
        withdraw_tip = "Erase their face, and keep their membership and visits"
        self.withdraw = button("Withdraw", self.withdrawal_wanted.emit, role="link", tip=withdraw_tip)
        self.record = button(
            "Record", self.record_wanted.emit, role="link", picture="info", tip="Their record and consent"
        )
        self.follow = QCheckBox("Follow")
        self.follow.setChecked(True)
        self.follow.setToolTip("Show whoever is recognised, and the view that matches")
        self.views, self.captures = ViewsPanel(), CapturesPanel()
        self.tabs = QTabWidget()
        for page, title in (self.views, "Views"), (self.captures, "Captures"):
            page.setContentsMargins(0, 8, 0, 0)
            self.tabs.addTab(page, title)
        self.tabs.setCornerWidget(self.follow)
        who = column(self.name, self.last_visit, gap=0)
        top = row(who, self.check_in, grow=who)
        acts = row(self.record, self.edit, self.copy, STRETCH, self.erase, gap=0)
        terms = row(self.consent, self.renew, self.withdraw, grow=self.consent)
        nobody = PlainLabel(NOBODY_SELECTED, role="muted", wrap=True)
        nobody.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedWidget()
        self._pages.addWidget(nobody)
        self._pages.addWidget(holding(column(top, self.membership, terms, acts, self.tabs, grow=self.tabs, gap=2)))
        self.setLayout(column(self._pages, margin=12))
        self.setMinimumWidth(330)

    def show_last_visit(self, visit: Visit | None) -> None:
        self.last_visit.setText(
            f"Checked {visit.direction} {day_and_time(visit.at)}" if visit else "No visit is logged"
        )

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
