"""Actions on all the people who are selected in the list."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QScrollArea, QWidget

from core.frame import Array
from core.gallery import Person
from core.gallery.access import Permission
from core.members.changes import Change, change_people
from core.members.erasing import WITHDRAWAL, erasure_warning, needs_count_typed
from core.members.merging import Merge
from core.members.record import record_fields
from ui.operator.desk import ERASED, MERGED, Action, Desk
from ui.operator.panels.last_day import LastDay
from ui.operator.wording import counted, first_few
from ui.widgets.dialogs import Choice, Question
from ui.widgets.layout import STRETCH, as_widget, column, form, row
from ui.widgets.pictures import square_picture
from ui.widgets.text import PlainLabel

NAMES_SHOWN = 6
PORTRAIT_PX = 128
People = Sequence[Person]


class Selection(Action):
    """Carries out the Selected menu. Each question applies to those who were selected when it was asked."""

    def __init__(self, desk: Desk, select: Callable[[str], object]) -> None:
        super().__init__(desk)
        self._table, self._select, menu = desk.window.people.table, select, desk.window.people.menu
        acts: dict[str, Callable[[People], None]] = {
            "Groups…": self._group,
            "End of membership…": self._set_end,
            "Suspend or resume…": self._suspend,
            "Renew consent…": self._renew,
            "Merge the two…": lambda people: self.run(self._merge(people)),
            "Withdraw face…": self.withdraw,
            "Erase…": self.erase,
        }
        self.actions = {text: menu.addAction(text, partial(self._with_selected, act)) for text, act in acts.items()}
        self._table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._table.addActions(menu.actions())
        self._table.selection_changed.connect(self._allow_merging)

    def erase(self, people: People) -> None:
        if not self.desk.allows(Permission.ERASE):
            return

        def erase() -> None:
            self._table.search.setText("")  # it may hold their name
            self.jobs.run(lambda _: self.gallery.erase(*_ids(people)), lambda _: self.desk.announce(ERASED))

        text, choices = erasure_warning(self.gallery, _ids(people)), [Choice("Erase", erase, "danger")]
        if not needs_count_typed(self.gallery, _ids(people)):
            self._ask(people, "Erase {}?", text, choices)
            return
        typed = QLineEdit()
        body = as_widget(form((f"Type {len(people)} to go on", typed)))
        button = self._ask(people, "Erase {}?", text, choices, body).buttons["Erase"]
        button.setEnabled(False)
        typed.textChanged.connect(lambda text: button.setEnabled(text.strip() == str(len(people))))
        typed.setFocus()

    def withdraw(self, people: People) -> None:
        if not self.desk.allows(Permission.ERASE):
            return
        withdraw = partial(self._run, lambda: self.gallery.withdraw(*_ids(people)), "Withdrew the face of")
        self._ask(people, "Withdraw the face of {}?", WITHDRAWAL, [Choice("Withdraw", withdraw, "danger")])

    def _with_selected(self, act: Callable[[People], None]) -> None:
        if people := self._table.people:
            act(people)

    def _allow_merging(self) -> None:
        self.actions["Merge the two…"].setEnabled(len(self._table.people) == 2)

    def _ask(
        self, people: People, title: str, text: str, choices: list[Choice], body: QWidget | None = None
    ) -> Question:
        who = people[0].label if len(people) == 1 else counted(len(people), "person", "people")
        if people[1:]:
            text = f"{first_few([person.label for person in people], NAMES_SHOWN)}.\n\n{text}"
        return self.desk.ask(title.format(who), text, *choices, about=_ids(people), body=body)

    def _change(self, people: People, change: Change) -> None:
        self._run(lambda: change_people(self.gallery, _ids(people), change), "Changed")

    def _run(self, work: Callable[[], int], verb: str) -> None:
        self.jobs.run(
            lambda _: work(), lambda count: self.desk.announce(f"{verb} {counted(count, 'person', 'people')}.")
        )

    def _group(self, people: People) -> None:
        group = QComboBox(editable=True)
        group.addItems(sorted({each for entry in self._table.everyone for each in entry.person.membership.groups}))
        group.setCurrentText("")
        group.setAccessibleName("Group")
        choices = [
            Choice("Take out", lambda: self._change(people, Change(leave=[group.currentText()]))),
            Choice("Put in", lambda: self._change(people, Change(join=[group.currentText()])), "primary"),
        ]
        self._ask(people, "Groups of {}", "Choose a group, or type a new one.", choices, group)
        group.setFocus()

    def _set_end(self, people: People) -> None:
        last_day = LastDay(None)
        last_day.ends.setChecked(True)
        choice = Choice("Set", lambda: self._change(people, Change(until=last_day.until)), "primary")
        self._ask(people, "Membership of {}", "Without a last day, it has no end.", [choice], last_day)

    def _suspend(self, people: People) -> None:
        resume = Choice("Resume", partial(self._change, people, Change(suspended=False)))
        suspend = Choice("Suspend", partial(self._change, people, Change(suspended=True)))
        self._ask(people, "Suspend or resume {}?", "A kiosk sends a suspended person to the desk.", [resume, suspend])

    def _renew(self, people: People) -> None:
        renew = partial(self._run, lambda: self.gallery.renew(*_ids(people)), "Renewed the consent of")
        text = "You attest that each agrees to the same notice for a new term. Anyone without a face is passed over."
        self._ask(people, "Renew the consent of {}?", text, [Choice("Renew", renew, "primary")])

    async def _merge(self, people: People) -> None:
        if not self.desk.allows(Permission.MERGE):
            return
        gallery, pair = self.gallery, sorted(people, key=lambda person: person.enrolled_at)
        portraits = await self.in_background(lambda: [gallery.thumbnail(each) for each in pair])
        cards = as_widget(row(*map(_record_card, pair, portraits), gap=32))
        text = "The one that you keep takes the other's captures, visits and groups."
        answers = {"Keep the left": "", "Keep the right": ""}
        answer = await self.answer_to("Which record is right?", text, answers, _ids(pair), cards)
        keep, other = pair if answer == "Keep the left" else pair[::-1]

        merge = await self.in_background(lambda: Merge.planned(gallery, keep, other))
        dropped = await self.in_background(lambda: [gallery.thumbnail(other, each) for each in merge.unproven])
        text, body = f"{merge.summary} This cannot be undone.", _dropped_captures(dropped) if dropped else None
        await self.answer_to("Merge the two?", text, {"Merge": "danger"}, _ids(pair), body)

        merged = await self.in_background(lambda: merge.carry_out(gallery))
        self._select(merged.id)
        self.desk.announce(MERGED)


def _ids(people: People) -> list[str]:
    return [person.id for person in people]


def _dropped_captures(pictures: Sequence[Array | None]) -> QWidget:
    """A scrolling row of the captures that a merge would erase."""
    strip = QScrollArea(widgetResizable=True)
    strip.setWidget(as_widget(row(*(square_picture(each, PORTRAIT_PX) for each in pictures), STRETCH)))
    strip.setFixedHeight(PORTRAIT_PX + 24)
    return as_widget(column(PlainLabel("These captures will be erased", role="heading"), strip))


def _record_card(person: Person, portrait: Array | None) -> QWidget:
    picture, fields = square_picture(portrait, PORTRAIT_PX), record_fields(person)
    shown = ("Name", "Ref", "Groups", "Membership", "Enrolled", "Captures")
    lines = [(label, PlainLabel(fields[label], wrap=True)) for label in shown]
    card = as_widget(column(picture, form(*lines), STRETCH))
    card.setMinimumWidth(280)
    return card
