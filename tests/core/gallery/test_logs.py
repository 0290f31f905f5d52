import csv
from datetime import timedelta

import pytest

from core.attendance.exporting import export_visits
from core.gallery import logs
from core.gallery.logs import Means
from core.gallery.pulses import Run
from core.gallery.storage import schema
from tests.support.captures import enrol_noise
from tests.support.custody import damage


def test_visits_are_filtered_across_pages_and_around_damage(gallery, calendar, monkeypatch):
    monkeypatch.setattr(logs, "PAGE_ROWS", 2)
    ada, emile = enrol_noise(gallery, "Ada", ref="badge-7"), enrol_noise(gallery, "Émile")
    visits = []
    for calendar.days, person in enumerate([ada, emile, ada, emile, ada]):
        visits.insert(0, gallery.visits.record(person, means=Means.HAND if person is emile else Means.FACE))
    assert gallery.visits.read() == visits
    assert gallery.visits.read(text=" éMILE") == visits[1::2]
    assert gallery.visits.read(text="badge", limit=2) == [visits[0], visits[2]]
    hour = timedelta(hours=1)
    assert gallery.visits.read(since=visits[3].at - hour, until=visits[1].at - hour) == visits[2:4]
    damage(gallery, schema.visits, id=visits[0].id)
    assert gallery.visits.read() == visits[1:]


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("x;=1+1", "x;'=1+1"),
        ('<b>O\'Neil</b>, "Jo"', '<b>O\'Neil</b>, "Jo"'),
        ("李雷", "李雷"),
        ("Anne-Marie", "Anne-Marie"),
    ],
)
def test_a_name_stays_text_in_a_spreadsheet(local, tmp_path, name, cell):
    local.visits.record(enrol_noise(local, name, ref="-5"), means=Means.HAND)
    export_visits(local, local.visits.read(), tmp_path / "visits.csv")
    text = (tmp_path / "visits.csv").read_text(encoding="utf-8")
    assert text.startswith("\ufeff")
    (row,) = csv.DictReader(text[1:].splitlines())
    assert (row["name"], row["ref"], row["checked_in"]) == (cell, "'-5", "by hand")


def test_a_search_finds_people_guests_and_kiosks_once_each_in_order(gallery, calendar, monkeypatch):
    monkeypatch.setattr(logs, "PAGE_ROWS", 2)
    hans, ada, visits = gallery.enrol("Hans Müller"), gallery.enrol("Ada"), []
    for calendar.days, (who, kiosk) in enumerate(
        [(hans, "a"), ("Eva Muller", "a"), (ada, "muller-st"), (ada, "b")] * 2
    ):
        visits.insert(0, gallery.visits.record(who, kiosk=kiosk))
    visits.insert(0, gallery.visits.record(hans, kiosk="muller-st"))
    assert gallery.visits.read(text="muller") == [visit for visit in visits if visit.kiosk != "b"]
    for text in "muller hans", hans.id:
        assert gallery.visits.read(text=text) == [visit for visit in visits if visit.person == hans]
    assert gallery.visits.read(text="'); nobody") == []


def test_a_search_follows_guests_who_are_added_out_of_order_or_removed(gallery):
    log = gallery.visits
    first, second = log.record("Eva One"), log.record("Eva Two")
    assert log.read(text="eva") == [second, first]
    earlier = log.record("Eva Zero", at=first.at - timedelta(days=1))
    gallery.remove_visit(second)
    assert log.read(text="eva") == [first, earlier]


@pytest.mark.parametrize("few", [0, 100])
def test_the_columns_for_a_report_agree_with_the_sealed_visits(gallery, monkeypatch, few):
    monkeypatch.setattr(logs, "FEW_PEOPLE", few)
    ada, bo = gallery.enrol("Ada"), gallery.enrol("Bo")
    for who in ada, bo, "Guest", ada, ada:
        gallery.visits.record(who, direction=logs.Direction.BOTH)
    for chosen in None, [ada.id], []:
        columns = gallery.visits.columns(0, 1e10, chosen)
        assert sorted(zip(columns.time_s, columns.whose, columns.is_in, strict=True), reverse=True) == [
            (pytest.approx(visit.at.timestamp(), abs=1e-5), visit.person.id, visit.direction == "in")
            for visit in gallery.visits.read()
            if visit.person and (chosen is None or visit.person.id in chosen)
        ]


def test_a_visit_is_queued_counted_corrected_and_confirmed_on_either_engine(gallery, calendar):
    gallery.site.put("destination hook", {"revision": "r", "values": {}})
    ada, log = gallery.enrol("Ada"), gallery.visits
    wrong = log.record(ada, means=Means.NUMBER, direction=logs.Direction.OUT)
    right = log.record(ada, means=Means.NUMBER, replaces=wrong)
    events = [gallery.deliveries.read("hook", each) for each in gallery.deliveries.due("hook")]
    assert [(each["event"], each["visit"]) for each in events] == [("visit_removed", wrong.id), ("visit", right.id)]
    calendar.days = 15 / 24
    confirmed = log.confirm(log.record(ada, direction=logs.Direction.BOTH))
    assert (log.read(), log.count_typed(0, at_least=1)) == ([confirmed, right], {ada.id: (1, 2)})
    gallery.pulses.save([run := Run("r1", "Front", 1.0, 2.0)] * 2)
    gallery.erase(ada.id)
    assert (gallery.pulses.since(0), gallery.deliveries.count("hook")) == ([run], 0)


def test_a_receiver_that_never_heard_of_a_guest_is_not_told_their_name_with_the_removal(gallery):
    gallery.site.put("destination webhook", {"address": "https://example.org"})
    gallery.remove_visit(gallery.visits.record("Grace Guest"))
    (event,) = (gallery.deliveries.read("webhook", each) for each in gallery.deliveries.due("webhook"))
    assert event["event"] == "visit_removed"
    assert "Grace" not in str(event)
