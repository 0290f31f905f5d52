"""Random histories of a small site, on both engines, checked after every step against a plain model.

1. A record is one person for good.
2. Membership, face and visits each have their own lifetime.
3. What a person asked for, or the desk decided, outranks a sheet.
4. A merge is a redirection, not an erasure.
5. What the operator is told is what was stored.

For a longer search: SIDELONG_SEEDS=50 pytest tests/core/gallery/test_five_rules.py
"""

import copy
import os
import random
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import cache
from unittest.mock import patch

import pytest

from core.attendance.checking import log_once
from core.enrolment.files import FileEnrolment
from core.gallery import (
    Consent,
    Gallery,
    OfflineError,
    export_archive,
    import_archive,
    open_gallery,
    set_up_backups,
    temporary_gallery,
)
from core.gallery.logs import Direction
from core.gallery.storage.database import Database
from core.gallery.storage.location import Location
from core.gallery.storage.store import Store
from core.members.changes import Change, change_people
from core.members.importing import MemberImport
from core.members.listing import Listed, MemberList
from core.members.merging import Merge
from core.recognition.recogniser import Recogniser
from core.runtime.home import key_folder
from sensors.simulator import CAST
from tests.support.custody import PASSPHRASE
from tests.support.live import portrait

STEPS = 70
# The office's sheets have two rows for each of three people. A row is a name and a ref.
ROWS = [
    [("Ada Byron", "1"), ("Countess Lovelace", None)],
    [("Bo Chen", "2"), ("Robert Chan", "12")],
    [("Cy Okafor", None), ("Cyril Obi", "3")],
]


@cache
def face_of(human):
    return portrait(CAST[human]).head_region()


class Photos(FileEnrolment):
    """A photo's file is named for whom it shows. Finding the face in it is tested elsewhere."""

    def captures_of_one(self, files, _remarks):
        return {face_of(int(file.name)): file for file in files}


@dataclass
class Record:
    human: int
    name: str
    face_since: int | None = None  # the step at which they consented
    suspended_at_desk: bool = False
    visits: set = field(default_factory=set)


class Site:
    """Each step acts on the real gallery, and notes in the model what the rules say must follow."""

    def __init__(self, dice, folder, places, stack):
        self.dice, self.folder, self.places, self.stack, self.step = dice, folder, places, stack, 0
        self.records, self.merged_into, self.withdrawn_at = {}, {}, {}
        self.gone_rows, self.backups, self.waiting = set(), [], []
        self.outage = None
        self._open()
        set_up_backups(self.desk, folder / "backups", PASSPHRASE)

    def _open(self):
        place = next(self.places)
        self.desk = self.stack.enter_context(open_gallery(place))
        self.recogniser = self.stack.enter_context(closing(Recogniser(self.desk)))
        self.line = Database(Location.parse(place))
        store = Store(self.line, key_folder=key_folder(), state_folder=self.folder / "kiosk", create=False)
        self.kiosk = self.stack.enter_context(Gallery(store))

    def kept_id(self, person_id):
        return self.kept_id(self.merged_into[person_id]) if person_id in self.merged_into else person_id

    def last_withdrawal(self, person_id):
        steps = (step for each, step in self.withdrawn_at.items() if self.kept_id(each) == self.kept_id(person_id))
        return max(steps, default=-1)

    def someone(self):
        person_id = self.dice.choice(list(self.records))
        return self.desk.person(person_id), self.records[person_id]

    def import_row(self):
        human = self.dice.randrange(len(ROWS))
        name, ref = self.dice.choice(ROWS[human])
        if self.dice.random() < 0.2:
            ref = self.dice.choice(["1", "2", "3"])  # as when one column is sorted alone
        photos = [self.folder / str(human)] * (self.dice.random() < 0.5)
        listing = MemberList([Listed(name, ref, photos, Change(suspended=False), [2])], needs_faces=False)
        before = self.desk.everyone
        self.recogniser.refresh()
        (result,) = MemberImport(Photos(self.recogniser, None), listing).run(Consent.given(self.desk.settings))
        assert (result.outcome == "added") == (len(self.desk.everyone) > len(before))
        assert result.outcome in ("added", "changed") or self.desk.everyone == before
        if result.outcome == "added":
            assert (name, ref) not in self.gone_rows
            self.records[result.person_id] = Record(human, name)
        if result.person_id:
            record = self.records[result.person_id]
            assert record.human == human
            if self.desk.person(result.person_id).has_face and record.face_since is None:
                assert photos
                assert self.last_withdrawal(result.person_id) < 0
                record.face_since = self.step

    def add_at_desk(self):
        human = self.dice.randrange(len(ROWS))
        name = f"Walk-in {self.step * 1111}"
        self.records[self.desk.enrol(name).id] = Record(human, name)

    def consent(self):
        person, record = self.someone()
        if record.face_since is None:
            self.desk.add_captures(person.id, [face_of(record.human)], Consent.given(self.desk.settings))
            record.face_since = self.step

    def rename(self):
        person, record = self.someone()
        record.name = self.desk.rename(person.id, f"Married {self.step * 1111}").name

    def suspend(self):
        person, record = self.someone()
        record.suspended_at_desk = not record.suspended_at_desk
        change_people(self.desk, [person.id], Change(suspended=record.suspended_at_desk))

    def withdraw(self):
        person, record = self.someone()
        assert self.desk.withdraw(person.id) == (record.face_since is not None)
        record.face_since, self.withdrawn_at[person.id] = None, self.step

    def erase(self):
        person, _ = self.someone()
        self.desk.erase(person.id)
        self.gone_rows.add((person.name, person.ref))
        del self.records[person.id]

    def merge(self):
        keep, kept = self.someone()
        if doubles := [each for each, record in self.records.items() if record.human == kept.human and each != keep.id]:
            other = self.desk.person(self.dice.choice(doubles))
            planned = Merge.planned(self.desk, keep, other)
            assert planned.carry_out(self.desk) == planned.merged == self.desk.person(keep.id)
            self.merged_into[other.id] = keep.id
            self.gone_rows.add((other.name, other.ref))
            self._fold(kept, self.records.pop(other.id), keep.id)

    def _fold(self, kept, other, person_id):
        faces = [each.face_since for each in (kept, other) if (each.face_since or -1) > self.last_withdrawal(person_id)]
        kept.face_since = max(faces, default=None)
        kept.visits |= other.visits
        kept.suspended_at_desk |= other.suspended_at_desk

    def check_in(self):
        self.kiosk.refresh()
        if known := sorted(self.kiosk.everyone.values(), key=lambda person: person.enrolled_at):
            person = self.dice.choice(known)
            way = self.dice.choice([Direction.IN, Direction.OUT])
            visit, is_new = log_once(self.kiosk, person, direction=way, kiosk=f"door {self.step}")
            assert is_new
            self.waiting.append((person.id, visit.id))

    def cut_or_mend_the_line(self):
        if self.outage is None:
            self.outage = patch.object(self.line, "transaction", side_effect=OfflineError("The server is away."))
            self.outage.start()
        else:
            self.outage.stop()
            self.outage = None

    def back_up(self):
        path = self.folder / "backups" / f"{self.step}.sidelong"
        export_archive(self.desk, path, PASSPHRASE)
        self.backups.append((path, copy.deepcopy(self.records)))

    def restore_over_the_gallery(self):
        if self.backups:
            imported = import_archive(self.desk, self.dice.choice(self.backups)[0], PASSPHRASE)
            assert (imported.added, imported.problems) == (0, [])

    def restore_elsewhere(self):
        """An old backup gives what it held, less what has been erased or withdrawn since, and merged again."""
        if not self.backups:
            return
        path, then = self.dice.choice(self.backups)
        expected = {each: copy.deepcopy(then[each]) for each in then if self.kept_id(each) in self.records}
        for person_id in list(expected):
            holder, later = person_id, person_id
            while later := self.merged_into.get(later):
                holder = later if later in then else holder
            self._fold(expected[holder], expected[holder] if holder == person_id else expected.pop(person_id), holder)
        with temporary_gallery() as fresh:
            assert import_archive(fresh, path, PASSPHRASE).problems == []
            assert_holds(fresh, expected)

    def move_to_a_new_gallery(self):
        if self.outage is None:
            self.back_up()
            self._open()
            import_archive(self.desk, self.backups[-1][0], PASSPHRASE)
            self.desk.change_settings(backup_folder=str(self.folder / "backups"))

    def take_a_step(self):
        self.step += 1
        steps = {self.import_row: 6, self.add_at_desk: 1, self.cut_or_mend_the_line: 2, self.back_up: 2}
        steps |= {self.restore_over_the_gallery: 1, self.restore_elsewhere: 2, self.move_to_a_new_gallery: 0.5}
        if self.records:
            steps |= {self.check_in: 5, self.merge: 4, self.consent: 2, self.withdraw: 1.5}
            steps |= {self.rename: 1, self.suspend: 1, self.erase: 0.7}
        (act,) = self.dice.choices(list(steps), list(steps.values()))
        print(self.step, act.__name__)
        act()
        if self.outage is None:
            self.kiosk.refresh()
            for person_id, visit_id in self.waiting:
                self.records.get(self.kept_id(person_id), Record(0, "erased")).visits.add(visit_id)
            self.waiting.clear()
        assert_holds(self.desk, self.records)


def assert_holds(gallery, records):
    visits = gallery.visits.read()
    assert {person.id for person in gallery.people()} == records.keys()
    for person_id, record in records.items():
        person = gallery.person(person_id)
        assert (person.name, person.membership.suspended) == (record.name, record.suspended_at_desk)
        assert {visit.id for visit in visits if visit.person == person} == record.visits
        assert person.has_face == (person.consent is not None) == (record.face_since is not None)
        for face in gallery.captures(person).values():
            assert face.frame.colour.tobytes() == face_of(record.human).head_region().frame.colour.tobytes()


@pytest.mark.parametrize("seed", range(int(os.environ.get("SIDELONG_SEEDS", "2"))))
def test_the_rules_hold_through_any_history(seed, location, request, tmp_path, quick_hashes):
    def places():
        for number in range(STEPS + 1):
            yield request.getfixturevalue("server").emptied_database() if location else tmp_path / f"{number}.db"

    with ExitStack() as stack:
        site = Site(random.Random(f"{seed} {location is None}"), tmp_path, places(), stack)
        for _ in range(STEPS):
            site.take_a_step()
