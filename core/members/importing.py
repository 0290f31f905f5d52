"""Adding and updating people from a sheet, a folder or named files: the one way in for the window and `enrol`."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from core.enrolment.files import Captures, FileEnrolment
from core.enrolment.people import described
from core.enrolment.repeats import already_enrolled
from core.enrolment.review import REVIEW, Review
from core.errors import SidelongError
from core.gallery import Consent, Membership, Newcomer, OvertakenError, Person, StorageError, checked_name, clock
from core.gallery.errors import RefTakenError
from core.gallery.gallery import PEOPLE_AT_ONCE
from core.gallery.person import checked_ref
from core.gallery.search import may_be_one_name
from core.members.account import Result, RowOutcome
from core.members.changes import Change, change_people
from core.members.listing import Listed, MemberList
from core.members.record import standing
from core.runtime.parallel import in_parallel

ByFace = Callable[[list[Person]], Person | None]
MERGE_THEM = "If they are one person, merge the two."


class _Prepared(NamedTuple):
    """What can be made of one person's files without looking at the gallery. Without a `newcomer` they are refused."""

    result: Result
    captures: Captures
    newcomer: Newcomer | None


class MemberImport:
    """People are known again by their ref; without one, by their name and face.

    A list can therefore be run twice, even by two processes at once, and nobody on it becomes two people.
    """

    def __init__(self, files: FileEnrolment, listing: MemberList) -> None:
        self._files, self._listing = files, listing
        self._recogniser, self._gallery = files.recogniser, files.recogniser.gallery

    def preview(self) -> list[Result]:
        """What `run` would do if every photo that is there shows the right face. None is opened."""
        by_name = defaultdict[str, list[Person]](list)
        for person in self._gallery.people():
            by_name[person.name.casefold()].append(person)
        results = [Result(listed=listed) for listed in self._listing.people]
        for result in results:
            with _refusing(result):
                result.listed = _checked(result.listed)
                self._foresee(result, by_name[result.listed.name.casefold()])
        _note_repeats(results)
        return results

    def run(self, consent: Consent, *, is_stopped: Callable[[], bool] = lambda: False) -> Iterator[Result]:
        """One result for each person, in order, as they are stored. Only a fault of the gallery itself raises.

        Once `is_stopped`, it ends when everyone who has been stored has been reported.
        """
        everyone = in_parallel(partial(self._prepare, consent), self._listing.people)
        for has_face, alike in groupby(everyone, key=lambda each: bool(each.captures)):
            # A face is compared with all those before it, so faces are stored one by one.
            while batch := list(islice(alike, 1 if has_face else PEOPLE_AT_ONCE)):
                if is_stopped():
                    return
                if batch[1:]:
                    self._add_together(batch)
                for result, captures, newcomer in batch:
                    if newcomer is not None and result.person_id is None:
                        with _refusing(result):
                            self._store(result, captures, newcomer, consent)
                    yield result

    def _foresee(self, result: Result, namesakes: list[Person]) -> None:
        listed = result.listed
        missing = [file for file in listed.files if not os.path.isfile(file)]  # noqa: PTH113 - never raises
        result.errors += [f"{file}: there is no such file." for file in missing]
        has_photo = len(missing) < len(listed.files)
        if not has_photo and self._listing.needs_faces:
            return
        known = self._known(listed, namesakes, (lambda people: next(iter(people), None)) if has_photo else None)
        if known is None:
            _tell_added(result, has_face=has_photo)
            return
        if known.has_face and has_photo and not (listed.ref and known.ref):
            result.notes.append(f"{known.label} is enrolled. With another face, this row becomes a new person.")
        if has_photo and _puts_a_name_on_a_face(known, listed):
            result.notes.append(f"This ref is {known.name}, so the row is refused unless its photo shows that face.")
        else:
            _check_name(known, listed)
        _tell_changes(result, known, self._change(listed, known), "Gets a face." * (has_photo and not known.has_face))

    def _prepare(self, consent: Consent, listed: Listed) -> _Prepared:
        result = Result(listed=listed)
        with _refusing(result):
            result.listed = listed = _checked(listed)
            captures = self._files.captures_of_one(listed.files, result)
            newcomer = Newcomer(listed.name, list(captures), consent, listed.ref, membership=_membership_of(listed))
            if captures:
                return _Prepared(result, captures, described(self._recogniser, newcomer))
            if not self._listing.needs_faces:
                return _Prepared(result, {}, newcomer)
        return _Prepared(result, {}, None)

    def _add_together(self, faceless: list[_Prepared]) -> None:
        """In one write, those whose name and ref are both new. A write for each would take ten times as long."""
        gallery, as_of = self._gallery, self._gallery.store.sequence()
        names = Counter(each.result.listed.name.casefold() for each in faceless)
        new = [
            (result, newcomer)
            for result, _, newcomer in faceless
            if newcomer is not None
            and not (newcomer.ref and gallery.with_ref(newcomer.ref))
            and names[newcomer.name.casefold()] == 1
            and not gallery.called(newcomer.name)
        ]
        with suppress(OvertakenError, RefTakenError):  # they are then stored one by one
            people = gallery.enrol_many([newcomer for _, newcomer in new], as_of=as_of) if new else []
            for (result, _), person in zip(new, people, strict=True):
                result.person_id = person.id
                _tell_added(result, has_face=False)

    def _store(self, result: Result, captures: Captures, newcomer: Newcomer, consent: Consent) -> None:
        by_face = partial(already_enrolled, self._recogniser, captures=list(captures)) if captures else None
        while True:
            as_of = self._gallery.store.sequence()
            namesakes = self._gallery.called(newcomer.name)  # which takes in what others have changed
            if (known := self._known(result.listed, namesakes, by_face)) is not None:
                return self._update(result, known, captures, consent)
            with suppress(OvertakenError):  # by another process with the same list
                return self._add(result, newcomer, namesakes, as_of)

    def _known(self, listed: Listed, namesakes: list[Person], by_face: ByFace | None) -> Person | None:
        """Whom the row is about, if they are here. For a row with a photo, `by_face` picks among those of its name."""
        holder = self._gallery.with_ref(listed.ref) if listed.ref else None
        if holder and (holder.is_called(listed.name) or (self._listing.renames and holder.ref == listed.ref)):
            return holder
        if listed.ref:  # a member sheet gives it to someone who was enrolled at the camera without one
            unnumbered = [each for each in namesakes if each.has_face and not each.ref]
            return by_face(unnumbered) if by_face and not self._listing.needs_faces else None
        if by_face:
            if known := by_face([each for each in namesakes if each.has_face]):
                return known
            # A name alone does not show that a face is that of a member with a ref.
            namesakes = [each for each in namesakes if not (each.has_face or each.ref)]
        if len(namesakes) > 1:
            raise SidelongError(f"{len(namesakes)} people are called {listed.name}. Give a ref.")
        return next(iter(namesakes), None)

    def _add(self, result: Result, newcomer: Newcomer, namesakes: list[Person], as_of: int) -> None:
        name, lookalike = newcomer.name, None
        if newcomer.captures:
            review = Review.of(self._recogniser, newcomer.captures)
            lookalike = next(filter(None, map(self._gallery.person, review.lookalikes)), None)
            if self._recogniser.status.ready:  # or else a duplicate may have been missed
                newcomer = newcomer._replace(templates={**newcomer.templates, REVIEW: review.template})
        result.person_id = self._gallery.enrol_many([newcomer], as_of=as_of)[0].id
        _tell_added(result, has_face=bool(newcomer.captures))
        if lookalike is not None:
            result.notes.append(f"{name} has a familiar face: it matches {lookalike.label}. {MERGE_THEM}")
        elif namesake := next((each for each in namesakes if not (each.has_face and newcomer.captures)), None):
            result.notes.append(f"{namesake.label} has the same name. {MERGE_THEM}")
        elif namesakes and not newcomer.ref:
            result.notes.append(f"Someone with another face is also called {name}. They are now two people.")

    def _update(self, result: Result, known: Person, captures: Captures, consent: Consent) -> None:
        """A row whose photo is refused still updates the membership, unless it may be about someone else."""
        listed, change = result.listed, self._change(result.listed, known)
        added = self._files.add_to(known, captures, consent, result) if captures else None
        if captures and added is None and (change.name is not None or not change.differences(known)):
            return
        if added is None:
            _check_name(known, listed)
        if change.differences(known):
            change_people(self._gallery, [known.id], change)
        if known.has_face and added is not None and len(self._listing.people) == 1:
            result.notes.append(f"{known.name} is already enrolled with this face, and stays one person.")
        _tell_changes(result, known, change, f"Captures added: {added}." if added else "")

    def _change(self, listed: Listed, known: Person) -> Change:
        """Letter case alone changes neither a name nor a ref."""
        name = None if known.is_called(listed.name) else listed.name
        return replace(listed.membership, name=name, ref=None if known.ref else listed.ref)


@contextmanager
def _refusing(result: Result) -> Iterator[None]:
    try:
        yield
    except StorageError:
        raise
    except SidelongError as error:
        result.errors.append(str(error))


def _checked(listed: Listed) -> Listed:
    if listed.fault:
        raise SidelongError(listed.fault)
    _membership_of(listed)  # refuses a bad group before anything is stored
    return replace(listed, name=checked_name(listed.name), ref=checked_ref(listed.ref))


def _membership_of(listed: Listed) -> Membership:
    return listed.membership.membership(Membership())


def _puts_a_name_on_a_face(known: Person, listed: Listed) -> bool:
    """As when a ref is mistyped, or is given again to a new member."""
    return known.has_face and not known.is_called(listed.name) and not may_be_one_name(known.name, listed.name)


def _check_name(known: Person, listed: Listed) -> None:
    if _puts_a_name_on_a_face(known, listed):
        raise SidelongError(
            f"Ref {known.ref} is {known.name}, whose face would then be named {listed.name}. Correct the row, or "
            "rename or erase them first."
        )


def _tell_changes(result: Result, known: Person, change: Change, about_face: str) -> None:
    """A new name is a note, so that someone looks at it."""
    differences = change.differences(known)
    result.outcome, result.person_id = (
        RowOutcome.CHANGED if differences or about_face else RowOutcome.UNCHANGED,
        known.id,
    )
    result.notes += filter(None, [differences.pop("rename", "")])
    result.changes = list(filter(None, [*differences.values(), about_face]))


def _tell_added(result: Result, *, has_face: bool) -> None:
    result.outcome, result.changes = RowOutcome.ADDED, [] if has_face else ["Without a face."]
    person = Person("", "", None, None, clock.now(), (), membership=_membership_of(result.listed))
    if not person.may_enter:
        result.notes.append(f"{standing(person)}, so a kiosk sends them to the desk.")


def _note_repeats(results: list[Result]) -> None:
    """Newcomers with the photo or the name of another row, which is what a mistyped ref looks like."""
    firsts: dict[Path | str, Listed] = {}
    for result in sorted(results, key=lambda each: each.outcome is RowOutcome.ADDED):
        listed = result.listed
        if result.outcome is RowOutcome.REFUSED or not listed.lines:
            continue
        keys: list[Path | str] = [*filter(os.path.isfile, listed.files), listed.name.casefold()]
        shared = [key for key in keys if firsts.setdefault(key, listed) is not listed]
        if shared and result.outcome is RowOutcome.ADDED:
            what = "photo" if isinstance(shared[0], Path) else "name"
            result.notes.append(f"Row {firsts[shared[0]].lines[0]} has the same {what}, but would be another person.")
