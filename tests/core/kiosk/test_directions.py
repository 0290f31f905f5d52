"""Two-way kiosks where there are several, or where the database is away."""

import shutil
from contextlib import contextmanager, nullcontext
from datetime import date, timedelta

import pytest

from core.attendance.hours import hours_by_period
from core.errors import SidelongError
from core.gallery import Membership, open_gallery
from core.kiosk.doors.editing import add_rule, rename_kiosk, set_accepted
from core.kiosk.doors.rules import Rule
from core.runtime import home as folders
from tests.support.attending import Door
from tests.support.kiosk import track

DAY = date.today() + timedelta(days=1)


@pytest.fixture
def site(tmp_path, clock):
    with open_gallery(tmp_path / "g.db") as gallery:
        gallery.enrol("Ada", ref="1", membership=Membership(("Staff",)))
        gallery.change_settings(offline_minutes=10_000)
        yield gallery


@pytest.fixture
def other(site, tmp_path, monkeypatch):
    """The same gallery on a second machine, which has its own queue."""
    monkeypatch.setattr(folders, "state_folder", lambda: tmp_path / "second machine")
    with open_gallery(tmp_path / "g.db") as gallery:
        yield gallery


@contextmanager
def outage(tmp_path, *galleries):
    """The galleries reconnect in this order."""
    (tmp_path / "g.db").rename(tmp_path / "away.db")
    for gallery in galleries:
        gallery.refresh()
    yield
    (tmp_path / "away.db").rename(tmp_path / "g.db")
    for gallery in galleries:
        gallery.refresh()


def badge_at(clock, hour, door):
    clock.set(DAY, hour)
    return door.badge("1")


def ways(gallery):
    return [visit.direction for visit in reversed(gallery.visits.read())]


def test_a_visit_that_another_kiosk_delivers_late_puts_the_later_directions_right(site, other, clock, tmp_path):
    front, back = Door(site, clock, name="Front"), Door(other, clock, name="Back")
    badge_at(clock, 8, front)
    with outage(tmp_path, other, site):
        badge_at(clock, 12, front)
        badge_at(clock, 13, back)
    badge_at(clock, 17, front)
    assert ways(site) == ["in", "out", "in", "out"]
    assert [period.hours for period in hours_by_period(site)] == [8]


def test_a_corrected_visit_keeps_its_id_and_a_refused_members_check_out_survives(site, other, clock, tmp_path):
    add_rule(site, Rule(start_minute=6 * 60, end_minute=18 * 60))
    site.site.put("destination webhook", {"address": "https://example.org"})
    front, back = Door(site, clock, name="Front"), Door(other, clock, name="Back")
    badge_at(clock, 8, front)
    with outage(tmp_path, other, site):
        badge_at(clock, 10, front)
        corrected = badge_at(clock, 11, back).visit
        badge_at(clock, 12, front)
        badge_at(clock, 13, back)
        badge_at(clock, 14, front)
        badge_at(clock, 15, front)
        badge_at(clock, 18.5, back)
    assert ways(site) == ["in", "out"] * 4
    assert site.visits.find(corrected.id).direction == "in"
    events = [site.deliveries.read("webhook", each) for each in site.deliveries.due("webhook")]
    told = [(each["event"], each["direction"]) for each in events if each["visit"] == corrected.id]
    assert told == [("visit_removed", "out"), ("visit", "in")]


@pytest.mark.parametrize("is_away", [False, True])
def test_someone_in_view_at_a_restart_can_check_out_by_badge(site, clock, tmp_path, is_away):
    badge_at(clock, 8, Door(site, clock))
    clock.set(DAY, 17)
    door, ada = Door(site, clock, empty=False), site.find("1")
    with outage(tmp_path, site) if is_away else nullcontext():
        door.face(ada)
        door.badge("1")
    assert ways(site) == ["in", "out"]


def test_someone_who_has_just_left_by_another_door_is_asked(site, clock):
    front, back = Door(site, clock, name="Front"), Door(site, clock, name="Back")
    badge_at(clock, 8, front)
    badge_at(clock, 12, front)
    assert badge_at(clock, 12 + 4 / 60, back).choices == ("in", "out")


def test_in_an_outage_someone_who_is_refused_is_checked_out_and_never_in(site, clock, tmp_path):
    add_rule(site, Rule(start_minute=6 * 60, end_minute=18 * 60))
    door = Door(site, clock)
    badge_at(clock, 9, door)
    with outage(tmp_path, site):
        badge_at(clock, 18.5, door)
        badge_at(clock, 20, door)
    assert ways(site) == ["in", "out"]


@pytest.mark.parametrize("was_here", [False, True])
def test_a_restart_in_an_outage_logs_only_whoever_was_not_here(site, clock, tmp_path, was_here):
    if was_here:
        badge_at(clock, 8, Door(site, clock))
    clock.set(DAY, 10)
    door, ada = Door(site, clock, empty=False), site.find("1")
    with outage(tmp_path, site):
        assert door.face(ada).choices == ("in", "out")
    assert ways(site) == ["in"]


def test_trying_an_inner_door_checks_nobody_out(site, clock):
    add_rule(site, Rule(kiosk="Gate", groups=("Staff",)))
    gate, lab = Door(site, clock, name="Gate"), Door(site, clock, name="Lab")
    for hour, door in (8, gate), (10, lab), (17, gate):
        badge_at(clock, hour, door)
    assert [period.hours for period in hours_by_period(site)] == [9]


def test_a_badge_from_someone_who_has_stayed_in_view_is_the_same_visit(site, clock):
    door = Door(site, clock)
    for _ in range(70):
        door.face(site.find("1"))
        clock.now_s += 1
    door.badge("1")
    assert ways(site) == ["in"]


@pytest.mark.parametrize(
    ("waiting", "stay_s", "gap_s", "is_kept"),
    [
        pytest.param([], 2, 1, True, id="a glance away"),
        pytest.param([], 2, 2, False, id="the next visitor"),
        pytest.param([track(2, distance_mm=2500)], 0.3, 0.1, False, id="the next in the queue"),
        pytest.param([track(2)], 2, 0.1, False, id="someone close behind"),
        pytest.param([track(2)], 0.3, 0.1, True, id="the one before them leaves"),
    ],
)
def test_a_reply_and_its_buttons_go_when_someone_else_steps_up(site, clock, waiting, stay_s, gap_s, is_kept):
    door = Door(site, clock)
    door.badge("1")
    for wait_s in stay_s, gap_s:
        door.see(track(1), *waiting)
        door.wait(wait_s)
    door.see(track(2))
    assert bool(door.attendant.choices) is is_kept


def test_a_refused_check_out_is_judged_after_the_late_visits_before_it(site, other, clock, tmp_path):
    add_rule(site, Rule(start_minute=6 * 60, end_minute=18 * 60))
    front, back = Door(site, clock, name="Front"), Door(other, clock, name="Back")
    badge_at(clock, 8, front)
    with outage(tmp_path, other, site):
        badge_at(clock, 12, front)
        badge_at(clock, 13, back)
        badge_at(clock, 18.5, front)
    assert ways(site) == ["in", "out"] * 2


def test_a_restarts_check_in_goes_when_an_earlier_one_arrives_late(site, other, clock, tmp_path):
    front, ada = Door(site, clock, name="Front"), site.find("1")
    with outage(tmp_path, other, site):
        badge_at(clock, 8, front)
        clock.set(DAY, 10)
        Door(other, clock, name="Back", empty=False).face(ada)
    assert ways(site) == ["in"]


def test_a_restarts_check_in_stays_when_a_check_out_arrives_late(site, other, clock, tmp_path):
    front, ada = Door(site, clock, name="Front"), site.find("1")
    with outage(tmp_path, other, site):
        badge_at(clock, 9, front)
        badge_at(clock, 18, front)
        clock.set(DAY + timedelta(days=1), 8)
        Door(other, clock, name="Back", empty=False).face(ada)
    assert ways(site) == ["in", "out", "in"]


def test_spaces_do_not_make_a_second_guest(site, clock):
    door = Door(site, clock)
    for hour, name in (9, "Jo Lind"), (11, "jo  lind"):
        clock.set(DAY, hour)
        door.attendant.take_guest(name)
    assert ways(site) == ["in", "out"]


def test_an_earlier_name_of_a_kiosk_gets_no_rule(site):
    rename_kiosk(site, "Back door", "Front door")
    with pytest.raises(SidelongError, match="earlier name of Front door"):
        add_rule(site, Rule(kiosk="back door"))
    with pytest.raises(SidelongError, match="earlier name of Front door"):
        set_accepted(site, "Back door", "badge", accepted=True)


def test_only_a_command_that_adds_people_replaces_a_missing_default_gallery(tmp_path):
    with open_gallery(create=False) as gallery:
        file = gallery._store.database.location.file
    shutil.move(file, tmp_path / "away.db")
    with pytest.raises(SidelongError, match="no gallery"):
        open_gallery(create=False)
    assert not file.exists()
    open_gallery().close()
    assert file.exists()
