from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.attendance.help_calls import HelpCalls, Reason
from core.errors import SidelongError
from core.gallery import Membership, export_archive, import_archive, temporary_gallery
from core.gallery.access import Account, NotAllowedError, Role, acting_as
from core.gallery.logs import Means
from core.gallery.storage import schema
from core.kiosk.doors import editing
from core.kiosk.doors.policy import Doors, doors_of
from core.kiosk.doors.rules import Rule, typed_days, typed_hours
from core.kiosk.reception import Stage
from core.members.changes import Change, change_people
from tests.support.attending import Door
from tests.support.custody import PASSPHRASE, damage

MONDAY = date.today() + timedelta(7 - date.today().weekday())


@pytest.fixture
def ada(gallery):
    return gallery.enrol("Ada", ref="1", membership=Membership(("Staff",)))


@given(st.sets(st.integers(0, 6)), st.integers(0, 47), st.integers(1, 47), st.integers(0, 7 * 48 - 1))
def test_a_rule_is_open_from_its_start_on_each_of_its_days_for_its_length(days, start, length, now):
    """Times are in half hours."""
    rule = Rule(days=tuple(days), start_minute=30 * start, end_minute=30 * ((start + length) % 48 or 48))
    expected = any((now - 48 * day - start) % (7 * 48) < length for day in days)
    assert rule.is_open(datetime(2024, 1, 1) + timedelta(minutes=30 * now)) == expected
    assert typed_hours(rule.hours) == (rule.start_minute, rule.end_minute)
    assert not days or typed_days(rule.in_words[2]) == tuple(sorted(days))


def test_days_and_hours_are_read_as_people_type_them_or_refused():
    assert (typed_days("Friday – MON"), typed_hours(" 6.30 – 22 ")) == ((0, 4, 5, 6), (390, 1320))
    for text in "9-5", "08:00-08:00", "8:00-25:00", "8am-5pm", "":
        with pytest.raises(SidelongError, match=r"ambiguous|not a span"):
            typed_hours(text)
    for text in "", "t", "mon-", "weekdays":
        with pytest.raises(SidelongError, match="not a day"):
            typed_days(text)


def test_only_depth_admits_until_a_kiosk_accepts_more_and_a_typed_number_never(gallery, ada, clock):
    front, side = (Door(gallery, clock, "in", name=name) for name in ("Front", "Side"))
    for proof in "turn", "badge":
        editing.set_accepted(gallery, "side", proof, accepted=True)
    for door in front, side:
        door.face(ada)
        door.loop_video(ada)
        door.badge("1"), door.badge("1", Means.NUMBER)
    assert [[event["by"] for event in door.told("admit")] for door in (front, side)] == [
        ["depth"],
        ["depth", "turn", "badge"],
    ]
    gallery.change_settings(kiosk_asks_for_turn=False)
    side.wait(10)
    side.loop_video(ada)
    assert len(side.told("admit")) == 3


@pytest.mark.parametrize(
    ("kiosk", "day", "hour", "reason"),
    [
        ("Front", 0, 8, None),
        ("Front", 0, 18, Reason.HOURS),
        ("Front", 1, 9, Reason.CLOSED),
        ("Back", 0, 9, Reason.NO_RULE),
    ],
)
def test_a_member_is_sent_to_the_desk_unnamed_and_the_desk_is_told_why(gallery, ada, clock, kiosk, day, hour, reason):
    editing.add_rule(gallery, Rule("front", ("staff",), (0, 1), 8 * 60, 18 * 60))
    editing.set_closed(gallery, *[MONDAY + timedelta(1)] * 2, closed=True)
    door = Door(gallery, clock, "in", name=kiosk)
    clock.set(MONDAY + timedelta(day), hour)
    door.face(ada)
    assert door.attendant.display.stage is (Stage.REFUSED if reason else Stage.GREETING)
    assert [(call.reason, call.person) for call in HelpCalls(gallery).waiting()] == [(reason, ada)] * bool(reason)
    assert [len(door.told(kind)) for kind in ("admit", "match", "visit")] == [not reason] * 3


@pytest.mark.parametrize("direction", ["out", "both"])
def test_whoever_stays_past_their_hours_is_checked_out_with_no_call_and_no_admit(gallery, ada, clock, direction):
    editing.add_rule(gallery, Rule(start_minute=8 * 60, end_minute=18 * 60))
    door = Door(gallery, clock, direction)
    clock.set(MONDAY, 12)
    gallery.visits.record(ada)
    clock.set(MONDAY, 19)
    assert door.face(ada).visit.direction == "out"
    assert (door.told("admit"), HelpCalls(gallery).waiting()) == ([], [])


def test_rules_follow_a_running_kiosk_that_is_renamed_and_outlast_a_restore(gallery, ada, clock, tmp_path, monkeypatch):
    door = Door(gallery, clock, "in", name="pc-7")
    editing.add_rule(gallery, Rule("pc-7"))
    for old, new in ("PC-7", "Front"), ("Front", "Gate"):
        editing.rename_kiosk(gallery, old, new)
    assert (door.face(ada).visit.kiosk, len(door.told("admit"))) == ("Gate", 1)
    monkeypatch.setattr("core.gallery.archives.container.SCRYPT_COST", 16)
    export_archive(gallery, tmp_path / "all", PASSPHRASE)
    with temporary_gallery() as restored:
        import_archive(restored, tmp_path / "all", PASSPHRASE)
        assert doors_of(restored) == doors_of(gallery)
    with temporary_gallery() as named_first:
        editing.rename_kiosk(named_first, "new-pc", "Gate")
        import_archive(named_first, tmp_path / "all", PASSPHRASE)
        assert (doors_of(named_first).rules, doors_of(named_first).name_of("new-pc")) == ((Rule("Gate"),), "Gate")
    with temporary_gallery() as in_use:
        in_use.enrol("Bo")
        assert "in use: door rules." in import_archive(in_use, tmp_path / "all", PASSPHRASE).summary


def test_another_kiosks_name_is_warned_of(gallery):
    editing.rename_kiosk(gallery, "pc-7", "Gate")
    renamings = ("lab", "gate"), ("pc-7", "GATE"), ("lab", "Lab door")
    assert [bool(editing.joining_warning(gallery, *names)) for names in renamings] == [True, False, False]
    editing.rename_kiosk(gallery, "lab", "Lab door")
    assert "MQTT" in editing.joining_warning(gallery, "pc-7", "Lab.door")


def test_damaged_rules_admit_nobody_until_one_is_added(gallery, ada, clock):
    editing.add_rule(gallery, Rule())
    damage(gallery, schema.site, id="doors")
    with gallery._changing() as writer:
        writer.set_site_record("other", 1)
    editing.rename_kiosk(gallery, "a", "b")
    door = Door(gallery, clock, "in")
    door.face(ada)
    assert (door.told("admit"), "damaged" in editing.door_warnings(gallery)[0]) == ([], True)
    editing.add_rule(gallery, Rule())
    door.face(ada)
    assert door.told("admit")


def test_the_desk_cannot_open_a_door_by_way_of_a_group_a_badge_or_a_face(gallery):
    editing.add_rule(gallery, Rule(groups=("Keyholders",)))
    editing.add_rule(gallery, Rule(groups=("Gold",), desk_adds=True))
    meg = gallery.enrol("Meg", ref="1", membership=Membership(("Keyholders",)))
    with acting_as(Account("Dan", Role.DESK)):
        dan = gallery.enrol("Dan", membership=Membership(("Gold",)))
        change_people(gallery, [meg.id], Change(name="Meg Lind", suspended=True))
        with pytest.raises(NotAllowedError):
            gallery.enrol("Eve", membership=Membership(("keyholders",)))
        with pytest.raises(NotAllowedError):
            change_people(gallery, [dan.id], Change(join=["Keyholders"]))
        with pytest.raises(NotAllowedError):
            gallery.add_captures(meg.id, [])
        with pytest.raises(NotAllowedError):
            gallery.remove_capture(meg.id, "any")
        for change in Change(badge="9"), Change(ref="9"), Change(suspended=False), Change(until=MONDAY):
            with pytest.raises(NotAllowedError):
                change_people(gallery, [meg.id], change)
        assert change_people(gallery, [meg.id], Change(leave=["Keyholders"])) == 1


def test_a_closed_day_closes_the_night_that_begins_on_it(ada):
    doors = Doors(rules=(Rule(start_minute=22 * 60, end_minute=6 * 60),), closed_days=(date(2027, 2, 10),))
    times = datetime(2027, 2, 10, 1), datetime(2027, 2, 10, 23), datetime(2027, 2, 11, 1), datetime(2027, 2, 11, 23)
    assert [doors.refusal(ada, "door", each) for each in times] == [None, "closed", "closed", None]
