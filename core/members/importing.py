"""Adds and updates people from a sheet, a folder or named files, for the window and `enrol` alike."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from core.enrolment.files import Captures, FileEnrolment
from core.enrolment.identity import Identities, Match, Shared
from core.enrolment.people import described
from core.enrolment.review import REVIEW
from core.enrolment.same_person import shows
from core.errors import SidelongError
from core.gallery import (
    Consent,
    Gallery,
    Membership,
    Newcomer,
    OvertakenError,
    Person,
    StorageError,
    checked_name,
    clock,
)
from core.gallery.access import Permission, require
from core.gallery.errors import RefTakenError
from core.gallery.listing import Listing
from core.gallery.person import checked_ref, new_id
from core.gallery.search import ref_key
from core.members.account import Result, RowOutcome
from core.members.changes import Change, change_people
from core.members.listing import Listed, MemberList
from core.members.planning import Plan, Planner
from core.runtime.parallel import in_parallel

ADDED_AT_ONCE = 200  # few enough that no kiosk waits long for its turn to write


class _Prepared(NamedTuple):
    """A row with its photos read, before the gallery is consulted. Without a `newcomer` it goes no further."""

    result: Result
    captures: Captures
    newcomer: Newcomer | None


class MemberImport:
    """Imports a list of members. Running it twice, even in two processes at once, makes no duplicates."""

    def __init__(self, files: FileEnrolment, listing: MemberList) -> None:
        if not listing.is_typed:
            require(Permission.IMPORT)
        self._files, self._listing = files, listing
        self._recogniser, self._gallery = files.recogniser, files.recogniser.gallery
        self._identities, self._planner = Identities(self._recogniser), Planner(self._gallery, listing)
        self._rows = _badge_holders_first(self._gallery, listing.people)

    def preview(self) -> list[Result]:
        """Predicts the results of `run` without opening a photo, by assuming that each shows the right person."""
        results = [Result.of(listed) for listed in self._rows]
        foreseen = Listing()
        foreseen.change(self._gallery.everyone)
        for result in results:
            with _recording_errors(result):
                if not result.listed.skipped:
                    self._preview_row(result, foreseen)
        _note_repeats(results)
        return results

    def run(self, consent: Consent, *, is_stopped: Callable[[], bool] = lambda: False) -> Iterator[Result]:
        """Yields a result for each person as they are stored. Only a fault of the gallery itself raises.

        Once `is_stopped`, it ends when everyone who has been stored has been reported.
        """
        everyone = in_parallel(partial(self._prepare, consent), self._rows)
        for has_face, alike in groupby(everyone, key=lambda each: bool(each.captures)):
            # A face is compared with all those before it, so faces are stored one by one.
            while batch := list(islice(alike, 1 if has_face else ADDED_AT_ONCE)):
                if is_stopped():
                    return
                if batch[1:]:
                    self._add_together(self._skip_unchanged(batch))
                for result, captures, newcomer in batch:
                    if newcomer is not None and result.person_id is None:
                        with _recording_errors(result):
                            self._store(result, captures, newcomer, consent)
                    yield result

    def _preview_row(self, result: Result, foreseen: Listing) -> None:
        """`foreseen` holds everyone as the rows so far would leave them."""
        result.listed = listed = _checked(result.listed)
        files = [] if listed.declined else listed.files
        missing = [file for file in files if not os.path.isfile(file)]  # noqa: PTH113 - never raises
        result.errors += [f"{file}: there is no such file." for file in missing]
        has_photo = len(missing) < len(files)
        if self._listing.needs_faces and not (has_photo or listed.declined):
            return
        match = self._identities.foresee(listed.name, listed.ref, has_photo=has_photo)
        plan = self._planner.plan(listed, match, has_photo=has_photo)
        if not plan.is_held:
            _sparing_taken_badge(plan, lambda: _apply(foreseen, plan, listed))
        if match.person and match.shared is Shared.NAME_AND_FACE:
            plan.notes.append(f"{match.person.label} is enrolled. With another face, this row becomes a new person.")
        gets_face = plan.takes_photo and not (plan.person and plan.person.has_face)
        _report(result, plan, "Gets a face." if plan.person and gets_face else "")

    def _prepare(self, consent: Consent, listed: Listed) -> _Prepared:
        result = Result.of(listed)
        with _recording_errors(result):
            if not listed.skipped:
                result.listed = listed = _checked(listed)
                captures = {} if listed.declined else self._files.captures_of_one(listed.files, result)
                newcomer = Newcomer(listed.name, list(captures), consent, listed.ref)
                if captures:
                    return _Prepared(result, captures, described(self._recogniser, newcomer))
                if listed.declined or not self._listing.needs_faces:
                    return _Prepared(result, {}, newcomer)
        return _Prepared(result, {}, None)

    def _skip_unchanged(self, faceless: list[_Prepared]) -> list[_Prepared]:
        """Reports the rows that change nothing, without a write, and returns the others."""
        self._gallery.refresh()
        for result, _, newcomer in faceless:
            if newcomer and newcomer.ref:
                match = self._identities.foresee(newcomer.name, newcomer.ref, has_photo=False)
                if match.person and match.shared is Shared.REF_AND_NAME:
                    plan = self._planner.plan(result.listed, match, has_photo=False)
                    if not plan.change.differences(match.person):
                        _report(result, plan)
        return [each for each in faceless if each.result.person_id is None]

    def _add_together(self, faceless: list[_Prepared]) -> None:
        """Stores all newcomers with a new name and ref in one write, which is ten times quicker than one each."""
        as_of, names = self._gallery.sequence(), Counter(each.result.listed.name.casefold() for each in faceless)
        new, refs = [], Counter(each.result.listed.ref.casefold() for each in faceless if each.result.listed.ref)
        for result, _, newcomer in faceless:
            with suppress(SidelongError):  # it is raised again, and reported, when the row is stored alone
                if newcomer and names[newcomer.name.casefold()] == 1 and refs[(newcomer.ref or "").casefold()] <= 1:
                    match = self._identities.who_is(newcomer.name, newcomer.ref, [])
                    if match.shared is Shared.NOTHING:
                        plan = self._planner.plan(result.listed, match, has_photo=False)
                        new += [] if plan.is_held else [(result, plan, self._as_planned(newcomer, plan, match))]
        with suppress(OvertakenError, RefTakenError):  # they are then stored one by one
            people = self._gallery.enrol_many([newcomer for _, _, newcomer in new], as_of=as_of) if new else []
            for (result, plan, _), person in zip(new, people, strict=True):
                result.person_id = person.id
                _report(result, plan)

    def _store(self, result: Result, captures: Captures, newcomer: Newcomer, consent: Consent) -> None:
        while True:
            as_of = self._gallery.sequence()
            match = self._identities.who_is(newcomer.name, newcomer.ref, list(captures))
            plan = self._planner.plan(result.listed, match, has_photo=bool(captures))
            if plan.is_held:
                return _report(result, plan)
            if plan.person:
                return self._update(result, plan, plan.person, captures if plan.takes_photo else {}, consent)
            if plan.leaver:
                captures = self._without_leaver(result, plan, plan.leaver, captures)
                if self._listing.needs_faces and not captures:
                    return None
                if (holder := self._gallery.with_badge(plan.change.badge or "")) and holder.membership.badge:
                    raise RefTakenError(f"{plan.change.badge!r} is already the badge number of {holder.label}.")
                change_people(self._gallery, [plan.leaver.id], Change(ref=""))
                result.changes.append(_gives_up_ref(plan.leaver))
                continue  # the ref is free now, and the newcomer may be here without one
            with suppress(OvertakenError):  # by another process with the same list
                (person,) = self._gallery.enrol_many([self._as_planned(newcomer, plan, match)], as_of=as_of)
                result.person_id = person.id
                return _report(result, plan)

    def _as_planned(self, newcomer: Newcomer, plan: Plan, match: Match) -> Newcomer:
        templates = dict(newcomer.templates)
        if match.review and self._recogniser.status.ready:  # or else a duplicate may have been missed
            templates[REVIEW] = match.review.template
        newcomer = newcomer._replace(templates=templates, membership=plan.change.membership(Membership()))
        return newcomer if plan.takes_photo else newcomer._replace(captures=(), templates={})

    def _without_leaver(self, result: Result, plan: Plan, leaver: Person, captures: Captures) -> Captures:
        """Drops the captures if they may show the ref's previous holder, whose photo is often left in place."""
        if captures and not plan.takes_photo:
            result.errors += plan.errors
        elif captures and shows(self._gallery, leaver, list(captures)):
            result.errors.append(f"{next(iter(captures.values()))}: this is {leaver.name}, so it was not enrolled.")
        else:
            return captures
        return {}

    def _update(self, result: Result, plan: Plan, known: Person, captures: Captures, consent: Consent) -> None:
        """Updates a known person from a row. A refused photo blocks that only if the row may be someone else's."""
        added = self._files.add_to(known, captures, consent, result) if captures else None
        differences = plan.change.differences(known)
        if captures and added is None and (plan.change.name is not None or not differences):
            result.errors += plan.errors
            return
        if differences:
            _sparing_taken_badge(plan, lambda: change_people(self._gallery, [known.id], plan.change))
        if known.has_face and added is not None and len(self._listing.people) == 1:
            result.notes.append(f"{known.name} is already enrolled with this face, and stays one person.")
        _report(result, plan, f"Captures added: {added}." if added else "")


@contextmanager
def _recording_errors(result: Result) -> Iterator[None]:
    """Records a fault of the row as its error, so that the other rows go on."""
    try:
        yield
    except StorageError:
        raise
    except SidelongError as error:
        result.errors.append(str(error))


def _checked(listed: Listed) -> Listed:
    if listed.fault:
        raise SidelongError(listed.fault)
    listed.membership.membership(Membership())  # refuses a bad group before anything is stored
    return replace(listed, name=checked_name(listed.name), ref=checked_ref(listed.ref))


def _badge_holders_first(gallery: Gallery, rows: Sequence[Listed]) -> list[Listed]:
    """The rows in their order, except that one which may free a badge number comes before the one that takes it.

    Only a row with a ref moves, as whom a bare name means can depend on the rows before it.
    """
    by_ref = {ref_key(row.ref): place for place, row in enumerate(rows) if row.ref and row.membership.badge is not None}

    def holders_place(row: Listed) -> int | None:
        holder = gallery.with_badge(row.membership.badge or row.ref or "")
        if holder is None or not holder.ref or ref_key(holder.ref) == ref_key(row.ref or ""):
            return None
        return None if not row.ref and holder.is_called(row.name) else by_ref.get(ref_key(holder.ref))

    ordered, seen = list[Listed](), set[int]()
    for first in range(len(rows)):
        chain = []  # each of these rows waits for the next
        place: int | None = first
        while place is not None and place not in seen:
            seen.add(place)
            chain.append(rows[place])
            place = holders_place(rows[place])
        ordered += reversed(chain)
    return ordered


def _sparing_taken_badge(plan: Plan, carry_out: Callable[[], object]) -> None:
    """Carries out a plan. A member whose new badge number is taken keeps the old one, and gets the rest of the row."""
    try:
        carry_out()
    except RefTakenError as error:
        if plan.person is None or not plan.change.badge:
            raise
        plan.change = replace(plan.change, badge=None)
        plan.errors.append(f"{error} Take it from them first, with the word none.")
        carry_out()


def _apply(people: Listing, plan: Plan, listed: Listed) -> None:
    """Makes the plan's change to refs and badge numbers, or raises if a number is taken."""
    if plan.leaver:
        people.change({plan.leaver.id: plan.leaver.with_ref(None)})
    before = plan.person or Person(new_id("p"), listed.name, None, None, clock.now(), ())
    after = replace(before, ref=before.ref or listed.ref, membership=plan.change.membership(before.membership))
    if after.badge_number != before.badge_number:
        people.check_badge(after)
    people.change({after.id: after})


def _report(result: Result, plan: Plan, about_face: str = "") -> None:
    """Writes what the plan did, or would do, into the row's result."""
    result.answers = plan.answers
    result.errors += plan.errors
    result.notes += plan.notes
    if plan.is_held:
        result.outcome = RowOutcome.HELD if plan.errors else RowOutcome.SKIPPED
    elif plan.person is None:
        result.outcome = RowOutcome.ADDED
        result.changes += [_gives_up_ref(plan.leaver)] if plan.leaver else []
        result.changes += [] if plan.takes_photo else ["Without a face."]
    else:
        differences, result.person_id = plan.change.differences(plan.person), plan.person.id
        unchanged = RowOutcome.HELD if plan.errors else RowOutcome.UNCHANGED
        result.outcome = RowOutcome.CHANGED if differences or about_face else unchanged
        result.notes += filter(None, [differences.pop("rename", "")])  # a note, so that someone looks at it
        result.changes += filter(None, [*differences.values(), about_face])


def _gives_up_ref(leaver: Person) -> str:
    return f"{leaver.name} keeps their record and membership, without a ref."


def _note_repeats(results: list[Result]) -> None:
    """Marks newcomers with the photo or the name of another row, which is what a mistyped ref looks like."""
    firsts: dict[Path | str, Listed] = {}
    for result in sorted(results, key=lambda each: each.outcome is RowOutcome.ADDED):
        listed = result.listed
        if result.outcome in (RowOutcome.REFUSED, RowOutcome.SKIPPED) or not listed.lines:
            continue
        keys: list[Path | str] = [*filter(os.path.isfile, listed.files), listed.name.casefold()]
        shared = [key for key in keys if firsts.setdefault(key, listed) is not listed]
        if shared and result.outcome is RowOutcome.ADDED:
            what = "photo" if isinstance(shared[0], Path) else "name"
            result.notes.append(f"Row {firsts[shared[0]].lines[0]} has the same {what}, but would be another person.")
