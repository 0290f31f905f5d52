from core.attendance.help_calls import HelpCalls, Reason
from core.gallery import open_gallery
from tests.support.captures import enrol_noise
from tests.support.custody import Calendar


def test_a_later_call_from_one_kiosk_hides_no_earlier_one(gallery, ada):
    calls = HelpCalls(gallery)
    made = [calls.call(Reason.MEMBERSHIP, ada), calls.call(Reason.MEMBERSHIP, gallery.enrol("Bo"))]
    made += [calls.call(Reason.NOT_RECOGNISED, kiosk="elsewhere"), calls.call(Reason.NOT_RECOGNISED)]
    assert calls.waiting() == made
    calls.withdraw(Reason.NOT_RECOGNISED)
    assert calls.waiting() == made[:-1]


def test_a_call_reaches_another_program_and_ends_when_it_is_answered_or_lapses(tmp_path, monkeypatch):
    calendar = Calendar(monkeypatch)
    with open_gallery(tmp_path / "g.db") as kiosk, open_gallery(tmp_path / "g.db") as desk:
        HelpCalls(kiosk).call(Reason.ASKED, kiosk="side")
        front = HelpCalls(kiosk).call(Reason.MEMBERSHIP, enrol_noise(kiosk, "Ada"), kiosk="front")
        side = HelpCalls(kiosk).call(Reason.ASKED, kiosk="side")
        desk.refresh()
        assert HelpCalls(desk).waiting() == [front, side]
        HelpCalls(desk).clear(front.id)
        kiosk.refresh()
        assert HelpCalls(kiosk).waiting() == [side]
        calendar.days = 1 / 24
        assert HelpCalls(desk).waiting() == []
