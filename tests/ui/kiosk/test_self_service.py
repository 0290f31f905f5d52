import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from core.attendance.help_calls import HelpCalls, Reason
from core.gallery import Membership, StorageError
from core.kiosk.health.pulse import Pulse
from core.kiosk.rate_limit import BURST
from sensors.simulator import CAST
from tests.support.keys import scan, send_keys, touch
from tests.support.window import all_text, click, frame_of, until


def log_of(site):
    until(lambda: site.kiosk.jobs.idle)
    return [(visit.name, visit.direction, visit.means) for visit in reversed(site.gallery.visits.read())]


def calls(site):
    until(lambda: site.kiosk.jobs.idle)
    return [(call.reason, call.person and call.person.name) for call in HelpCalls(site.gallery).waiting()]


def test_a_number_shows_which_way_and_no_name_and_any_other_is_sent_to_the_desk(site):
    site.gallery.enrol("Ada", ref="1040")
    site.gallery.enrol("Bo", ref="1041", membership=Membership(suspended=True))
    replies = []
    for number in "1040", "1041", "9999":
        click(site.screen.choices["badge"])
        touch(site.screen.number_pad, number)
        click(site.screen.number_pad.enter)
        until(lambda: site.kiosk.jobs.idle)
        replies.append(site.words().strip())
        assert "Ada" not in all_text(site.screen)
    assert replies == ["Welcome You are checked in.", *["Please see the desk We will help you there."] * 2]
    assert log_of(site) == [("Ada", "in", "number")]
    assert calls(site) == [(Reason.MEMBERSHIP, "Bo"), (Reason.UNKNOWN_NUMBER, None)]
    assert site.told() == ["started", "visit", "refused", "number_unknown"]


def test_a_touch_turns_a_visit_round_at_a_two_way_kiosk(site):
    site.gallery.change_settings(kiosk_direction="both")
    site.gallery.enrol("Ada", ref="1040")
    scan(site.screen, "1040\r")
    site.says("Welcome You are checked in.")
    assert site.screen.directions["in"].isHidden()
    site.kiosk.attendant._offered_s -= 1
    click(site.screen.directions["out"])
    site.says("Goodbye You are checked out.")
    assert log_of(site) == [("Ada", "out", "badge")]


def test_a_badge_works_on_any_page_and_never_reaches_the_pin(site):
    screen, typed = site.screen, []
    screen.pin_pad.field.textEdited.connect(typed.append)
    for number, before in enumerate([screen.lock, screen.choices["guest"], None]):
        site.gallery.enrol(f"Member {number}", ref=f"{site.pin}{number}")
        if before:
            click(before)
        scan(screen, f"\x1b{site.pin}{number}\r\r")
        assert screen.pad is None
        assert log_of(site)[-1] == (f"Member {number}", "in", "badge")
    assert not typed
    assert site.told() == ["started", "visit", "visit", "visit"]


def test_trying_one_number_after_another_is_slowed_and_the_desk_is_told(site, monkeypatch):
    monkeypatch.setattr("core.kiosk.rate_limit.INTERVAL_S", 1000)
    site.gallery.enrol("Ada", ref="1040")
    for number in range(BURST):
        scan(site.screen, f"{2000 + number}\r")
    until(lambda: site.kiosk.jobs.idle)
    for _ in range(2):
        scan(site.screen, "1040\r")
    assert site.screen.board.message.headline == "Too many tries"
    assert (log_of(site), calls(site)) == ([], [(Reason.UNKNOWN_NUMBER, None), (Reason.LOCKED_OUT, None)])
    assert site.told().count("rate_limited") == 1


def test_a_guest_signs_in_by_touch_and_nobody_is_compared_meanwhile(site):
    pad = site.screen.guest_pad
    site.camera.frame = frame_of(CAST[0])
    site.says("You are checked in.")
    click(site.screen.choices["guest"])
    feed = site.kiosk._feed
    until(lambda: feed.scene and feed.scene.tracks and not feed.scene.tracks[0].verdict.person)
    touch(pad, "JO␣O'NEIL")
    click(pad.enter)
    site.says("Jo O'Neil You are checked in.")
    assert log_of(site)[-1] == ("Jo O'Neil", "in", "guest")
    assert site.told()[:6] == ["started", "match", "admit", "visit", "cleared", "guest"]
    assert not pad.field.isUndoAvailable()


def test_help_is_called_by_keyboard_and_a_call_that_fails_says_so(site, monkeypatch):
    def refuse(*_, **__):
        raise StorageError("The disk is full.")

    site.screen.activateWindow()
    until(site.screen.isActiveWindow)
    send_keys(site.screen, "\t\t\t\r")
    site.says("Nobody is at the desk")
    Pulse(site.gallery, None).save()
    click(site.screen.choices["bell"])
    site.says("The desk has been called")
    assert calls(site) == [(Reason.ASKED, None)]
    monkeypatch.setattr(HelpCalls, "call", refuse)
    QTest.keyClick(site.screen.choices["bell"], Qt.Key.Key_Space)
    site.says("Sorry, that did not work Please go to the desk.")


def test_the_desk_hears_of_a_stranger_who_stays_until_they_find_another_way(site, monkeypatch):
    site.gallery.enrol("Ada", ref="1040")
    monkeypatch.setattr("core.kiosk.attendant.STUCK_S", 0)
    site.camera.frame = frame_of(CAST[3])
    assert until(lambda: calls(site)) == [(Reason.NOT_RECOGNISED, None)]
    scan(site.screen, "1040\r")
    assert calls(site) == []


@pytest.mark.parametrize(("direction", "logged"), [("in", []), ("out", [(CAST[0].name, "out", "face")])])
def test_a_suspended_member_is_sent_to_the_desk_unnamed_and_opens_nothing(site, direction, logged):
    site.gallery.change_settings(kiosk_direction=direction)
    with site.gallery._changing() as writer:
        writer.change_person(writer.person(site.ids[0]), membership=Membership(suspended=True))
    site.camera.frame = frame_of(CAST[0])
    until(lambda: "refused" in site.told())
    assert site.words().strip() == "Please see the desk We will help you there."
    assert (log_of(site), calls(site)) == (logged, [(Reason.MEMBERSHIP, CAST[0].name)])
    assert not {"match", "admit"} & set(site.told())
