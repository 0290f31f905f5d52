import threading
import time
from datetime import date, timedelta
from unittest.mock import patch

from sqlalchemy import select

from core.gallery import maintain
from core.gallery.decisions import Decision, Decisions
from core.gallery.erasures import merge
from core.gallery.logs import Direction, Means
from core.gallery.storage import schema
from core.gallery.storage.deliveries import queue_visit
from core.kiosk.delivery.reports import reports_on
from core.kiosk.delivery.state import state_of
from core.runtime.private_files import write_private_file
from tests.support.commands import json_lines, run
from tests.support.custody import Calendar, damage
from tests.support.delivering import kiosk
from tests.support.receivers import eventually


def ids(hook):
    return [visit["event_id"] for visit in hook.of_kind("visit")]


def leave_waiting(gallery, person, hook, count):
    hook.stop()
    with kiosk(gallery) as tell:
        for number in range(count):
            tell("visit", person, visit=f"v{number}")
    hook.start()


def test_until_one_is_set_nothing_is_kept_and_no_thread_runs(gallery, ada):
    threads = set(threading.enumerate())
    with kiosk(gallery) as tell:
        tell("match", ada)
        tell("visit", ada, visit="v1")
        assert set(threading.enumerate()) <= threads
    assert not gallery._store.database.rows(select(schema.deliveries))


def test_a_visit_is_sent_though_the_kiosk_was_killed_as_soon_as_it_was_logged(gallery, ada, hook):
    visit = gallery.visits.record(ada)
    with kiosk(gallery):
        assert [event["visit"] for event in hook.wait_for("visit")] == [visit.id]


def test_the_desks_corrections_are_sent(gallery, ada, hook):
    (added,) = json_lines("visits", "add", ada.id, "--out", "--at", f"{date.today() - timedelta(1)} 17:30")
    hook.wait_for("visit")
    run("visits", "remove", added["visit"], "--yes")
    hook.wait_for("visit_removed")
    sent = [
        (each["visit"], each["name"], each["time"][11:16], each["direction"], each["means"]) for each in hook.events
    ]
    assert sent == [(added["visit"], ada.name, "17:30", "out", "hand")] * 2
    assert hook.events[0]["event_id"] != hook.events[1]["event_id"]


def test_visits_that_wait_for_the_database_or_a_receiver_follow_a_merge(gallery, ada, hook):
    twin = gallery.enrol("A. Müller")
    first = gallery.visits.record(twin)
    with patch.object(gallery._store.database, "outage", "Away."):
        second = gallery.visits.record(twin, direction=Direction.OUT)
    with gallery._changing() as writer:
        merge(writer, ada.id, decision := Decision(twin.id, "merge", 1.0, ada.id), Decisions([decision]))
    gallery.refresh()
    with kiosk(gallery):
        sent = hook.wait_for("visit", 2)
    assert {(event["visit"], event["id"]) for event in sent} == {(first.id, ada.id), (second.id, ada.id)}


def test_another_machine_takes_over_what_was_left_waiting(gallery, ada, hook, monkeypatch):
    visit = gallery.visits.record(ada)
    monkeypatch.setattr("socket.gethostname", lambda: "elsewhere")
    assert gallery.deliveries.due("webhook") == []
    Calendar(monkeypatch).days = 0.01
    assert gallery.deliveries.due("webhook") == [visit.id]


def test_what_format_2_left_in_its_outbox_and_backlog_is_logged_and_sent(gallery, ada, hook):
    now_s, seal = time.time(), gallery._store.vault.seal_record
    visit = {"id": "v1", "time_s": now_s, "person_id": ada.id, "kiosk": "door", "direction": "both", "means": "face"}
    event = {"kiosk": "door", "time": "2026-03-02T08:59:41.207+01:00", "event": "visit", "id": ada.id, "visit": "v0"}
    waiting = f"{round(now_s * 1e9):020}-v0-{ada.id}.entry"
    for name, sealed in (
        (f"outbox/{now_s:018.6f}-v1.entry", seal(["visit", visit | {"here_since_s": now_s - 57_600}], ("outbox",))),
        (f"backlogs/webhook/{waiting}", seal(event | {"event_id": "v0"}, ("backlog", waiting))),
    ):
        write_private_file(gallery.state_folder / name, sealed)
    gallery.refresh()
    assert [(each.id, each.direction) for each in gallery.visits.read()] == [("v1", "in")]
    with kiosk(gallery):
        hook.wait_for("visit", 2)
    assert ids(hook) == ["v0", "v1"]
    assert not list(gallery.state_folder.rglob("*.entry"))


def test_a_match_passes_a_backlog_and_an_event_that_hangs(gallery, ada, hook, monkeypatch):
    leave_waiting(gallery, ada, hook, 3)
    monkeypatch.setattr("core.kiosk.delivery.route.TURN_S", 0.05)
    release = threading.Event()
    hook.answer = lambda event: (200, {}) if event["event"] == "match" or release.wait(60) else None
    with kiosk(gallery) as tell:
        tell("cleared")
        eventually(lambda: len(hook.requests) == 2)
        tell("match", ada, live=True)
        hook.wait_for("match")
        assert len(hook.events) == 1
        release.set()
        hook.wait_for("visit", 3)
    assert ids(hook) == ["v0", "v1", "v2"]


def test_a_visit_that_is_always_refused_waits_without_blocking_the_others(gallery, ada, hook):
    leave_waiting(gallery, ada, hook, 3)
    hook.answer = lambda event: (422 if event["event_id"] == "v0" else 200, {})
    with kiosk(gallery):
        hook.wait_for("visit", 2)
    assert (ids(hook), gallery.deliveries.count("webhook")) == (["v1", "v2"], 1)


def test_a_damaged_visit_is_given_up_and_counted(gallery, ada, hook):
    leave_waiting(gallery, ada, hook, 3)
    damage(gallery, schema.deliveries, event_id="v1")
    with kiosk(gallery):
        hook.wait_for("visit", 2)
    assert ids(hook) == ["v0", "v2"]
    assert [report.lost for report in reports_on(gallery, "webhook")] == [1]


def test_a_visit_waits_no_longer_than_visits_are_kept(gallery, ada, hook, monkeypatch):
    gallery.change_settings(visit_retention_days=2)
    leave_waiting(gallery, ada, hook, 1)
    Calendar(monkeypatch).days = 3
    gallery.keep_time()
    with kiosk(gallery):
        eventually(lambda: not gallery.deliveries.count("webhook"))
    assert not hook.requests
    assert "given up: 1" in state_of(gallery, "webhook").lines[-1]


def test_a_visit_is_not_taken_for_old_when_the_clock_is_set_back(gallery, ada, hook, monkeypatch):
    gallery.change_settings(visit_retention_days=2)
    Calendar(monkeypatch).days = -3
    leave_waiting(gallery, ada, hook, 1)
    assert gallery.deliveries.count("webhook") == 1


def test_two_kiosks_on_one_machine_send_each_visit_once(gallery, ada, hook):
    leave_waiting(gallery, ada, hook, 10)
    with kiosk(gallery), kiosk(gallery):
        hook.wait_for("visit", 10)
    assert ids(hook) == [f"v{number}" for number in range(10)]


def test_damaged_settings_are_reported_and_lose_no_visit(gallery, ada, hook):
    leave_waiting(gallery, ada, hook, 1)
    damage(gallery, schema.site, id="destination webhook")
    gallery.refresh()
    with kiosk(gallery) as tell:
        tell("visit", ada, visit="v1")
    assert "damaged" in state_of(gallery, "webhook").problem
    hook.set_up(gallery)
    with kiosk(gallery):
        hook.wait_for("visit", 2)


def test_a_failure_is_forgotten_once_another_machine_has_sent_the_visit(gallery, ada, hook):
    hook.stop()
    with kiosk(gallery) as tell:
        tell("visit", ada, visit="v1")
        eventually(lambda: state_of(gallery, "webhook").problem)
        gallery.deliveries.remove("webhook", event_id="v1")
        eventually(lambda: not state_of(gallery, "webhook").problem)


def test_a_removal_never_names_a_guest_and_stays_ahead_of_the_corrected_visit(gallery, hook):
    record = gallery.visits._new_record("Greta", time.time(), Direction.OUT, Means.GUEST, "door")
    with gallery._store.writing() as writer:
        for _ in range(2):
            queue_visit(writer, record, removed=True)
            queue_visit(writer, record, corrected=True)
    hook.answer = lambda _: (500 if len(hook.requests) <= 4 else 200, {})
    with kiosk(gallery):
        hook.wait_for("guest")
    assert [(each["event"], each.get("name")) for each in hook.events] == [("visit_removed", None), ("guest", "Greta")]


def test_maintenance_alone_deletes_what_has_waited_longer_than_visits_are_kept(gallery, hook, monkeypatch):
    gallery.change_settings(visit_retention_days=2)
    gallery.visits.record("Greta", means=Means.GUEST)
    Calendar(monkeypatch).days = 4
    maintain(gallery)
    assert gallery.deliveries.count("webhook") == 0
