"""Stores captures under the right person, and asks the operator where that is in doubt."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from core.enrolment import add_to_person
from core.enrolment.identity import Identities, Shared
from core.enrolment.people import described
from core.enrolment.review import INDISTINCT, INDISTINCT_ADVICE
from core.enrolment.same_person import sort_for_person
from core.errors import SidelongError
from core.frame import Array
from core.gallery import Consent, Newcomer, Person
from core.gallery.storage.packing import pack_thumbnail, unpack_thumbnail
from core.head.face import Face, most_frontal
from core.members.changes import Change, change_people
from ui.operator.desk import Action
from ui.operator.wording import counted
from ui.widgets.layout import STRETCH, as_widget, column, row
from ui.widgets.pictures import square_picture
from ui.widgets.text import CENTRE, PlainLabel
from ui.workers.steps import Step, Value

Captioned = list[tuple[str, Face]]
Portraits = list[tuple[str, Array | None]]
PORTRAIT_PX, SMALL_PORTRAIT_PX = 128, 64
PORTRAITS_ACROSS = 8

ADD_TO_THEM, ENROL_APART = "Add to that person", "A different person"
IF_SAME = "If this is that person, add the capture to them."
TWINS = "Twins may be enrolled apart, but neither is named when the two cannot be told apart."
# The title and text of the question, by what the newcomer has in common with an enrolled person.
REF_TAKEN = "This ref is taken", f"It belongs to {{}}. {IF_SAME} If not, cancel and correct the ref."
FACE_KNOWN = "This face is already enrolled", f"It matches {{}}. {IF_SAME} {TWINS}"
NAME_KNOWN = "This name is on the list", f"{{}} has no face yet. {IF_SAME}"
QUESTIONS = {
    Shared.REF_AND_NAME: REF_TAKEN,
    Shared.REF: REF_TAKEN,
    Shared.SIMILAR_REF: ("A ref like this is taken", f"It belongs to {{}}. {IF_SAME}"),
    Shared.NAME_AND_FACE: FACE_KNOWN,
    Shared.FACE: FACE_KNOWN,
    Shared.SOLE_NAME: NAME_KNOWN,
    Shared.NAME: NAME_KNOWN,
}


class Storing(Action):
    person_stored = Signal(str)

    def before_saving(self, work: Callable[[], Value]) -> Step[Value]:
        """Awaits a job whose failure leaves nothing saved."""
        return self.in_background(work, "Nothing was saved. ")

    async def enrol(self, newcomer: Newcomer) -> None:
        """Stores a new person, unless they turn out to be someone who is here already."""
        recogniser, name, ref, faces = self.desk.recogniser, newcomer.name, newcomer.ref, newcomer.captures
        shared, known, _ = await self.before_saving(lambda: Identities(recogniser).who_is(name, ref, faces))
        if known and shared is Shared.REF_AND_NAME and not known.has_face:
            return await self._join(known, newcomer)
        if known and not (shared is Shared.NAME and known.has_face):  # a namesake with another face is someone else
            title, text = QUESTIONS[shared]
            answers = [ADD_TO_THEM] if QUESTIONS[shared] is REF_TAKEN else [ENROL_APART, ADD_TO_THEM]
            answer = await self._ask(title, text.format(known.label), answers, _captioned([most_frontal(faces)]), known)
            if answer == ADD_TO_THEM:
                return await self._join(known, newcomer)
        return await self._store(
            lambda: self.gallery.enrol_many([described(recogniser, newcomer)])[0], f"{name} is enrolled.", faces
        )

    async def _join(self, person: Person, newcomer: Newcomer) -> None:
        """Gives someone who is here already the newcomer's captures, and any groups and last day that were typed."""
        await self.add_to(person, newcomer.captures, newcomer.consent)
        change = Change(join=newcomer.membership.groups, until=newcomer.membership.until)
        if change.differences(person):
            await self.in_background(lambda: change_people(self.gallery, [person.id], change))

    async def add_to(self, person: Person, faces: Sequence[Face], consent: Consent | None = None) -> None:
        """Adds captures to a person, asking first about any that may be someone else's. A first needs `consent`."""
        recogniser = self.desk.recogniser
        if person.expired:
            raise SidelongError(f"Nothing was saved. The consent of {person.name} has expired. Renew it first.")
        sorting = await self.before_saving(lambda: sort_for_person(recogniser, person, faces))
        if doubted := sorting.doubted:
            verdicts = await self.before_saving(lambda: [recogniser.judge(face).person for face in doubted])
            others = {each.id: each.name for each in verdicts if each and each.id != person.id}
            title = f"{'These faces are' if doubted[1:] else 'This face is'} not recognised as {person.name}"
            text = f"It matches {' and '.join(others.values())}. " if others else ""
            text += f"Once a face is added, whoever it shows will be named {person.name}."
            offers = {f"Add only the other {counted(len(sorting.theirs), 'capture')}": sorting.theirs}
            offers["Add all anyway" if faces[1:] else "Add it anyway"] = list(faces)
            answers = [answer for answer, offered in offers.items() if offered]
            shown = _captioned(doubted)
            if sorting.theirs and not person.has_face:  # they were only compared with each other
                title, shown = "These may be different people", shown + _captioned(sorting.theirs, "The other")
            faces = offers[await self._ask(title, text, answers, shown, person, *others)]

        def add() -> Person:
            add_to_person(recogniser, person, faces, consent)
            return person

        await self._store(add, f"Added to {person.name}.", faces)

    async def confirm_first_face(self, person: Person, face: Face) -> None:
        text = "The face in view was lost, or changed, while the consent was being read."
        await self._ask(f"Is this {person.name}?", text, ["Yes, add it"], _captioned([face]), person)

    async def _ask(
        self, title: str, text: str, answers: Sequence[str], faces: Captioned, person: Person, *other_ids: str
    ) -> str:
        """Asks a question, showing the new faces beside the person's. It has no default, as Enter may still be down."""
        portraits = await self.before_saving(partial(self._portraits, faces, person))
        roles = {answer: "danger" if answer.endswith("anyway") else "" for answer in answers}
        return await self.answer_to(title, text, roles, [person.id, *other_ids], _side_by_side(portraits))

    def _portraits(self, faces: Captioned, person: Person) -> Portraits:
        new: Portraits = [(caption, unpack_thumbnail(pack_thumbnail(face))) for caption, face in faces]
        return [*new, ("Enrolled", self.gallery.thumbnail(person))] if person.has_face else new

    async def _store(self, store: Callable[[], Person], news: str, faces: Sequence[Face]) -> None:
        is_indistinct = await self.before_saving(lambda: self.desk.recogniser.is_indistinct(most_frontal(faces)))
        person = await self.before_saving(store)
        self.desk.announce(news)
        warning = f"The new face is {INDISTINCT}. {INDISTINCT_ADVICE}" if is_indistinct else ""
        self.desk.notices.tell("indistinct", warning, tone="bad")
        self.person_stored.emit(person.id)


def _captioned(faces: Sequence[Face], caption: str = "New") -> Captioned:
    return [(caption, face) for face in faces]


def _side_by_side(portraits: Portraits) -> QWidget:
    grid = QGridLayout()
    grid.setSpacing(12)
    side_px = PORTRAIT_PX if len(portraits) <= PORTRAITS_ACROSS // 2 else SMALL_PORTRAIT_PX
    for number, (caption, portrait) in enumerate(portraits):
        label = PlainLabel(caption, role="small", align=CENTRE)
        grid.addLayout(column(square_picture(portrait, side_px), label), *divmod(number, PORTRAITS_ACROSS))
    return as_widget(row(STRETCH, grid, STRETCH))
