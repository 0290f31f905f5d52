import pytest

from core.errors import SidelongError
from core.gallery import open_gallery
from core.gallery.clock import DAY_S


def test_the_pin_is_a_salted_slow_hash_and_attempts_are_audited(local):
    local.pin.set("4711")
    first = local._roster.site["pin"]
    local.pin.set("4711")
    assert local._roster.site["pin"]["hash"] != first["hash"]
    assert first["cost"] >= 2**15
    assert (local.pin.unlock("4712"), local.pin.unlock("4711")) == (False, True)
    assert [entry.action for entry in local.audit()] == ["unlock", "wrong PIN", "reset PIN", "set PIN"]


def test_nothing_unlocks_without_a_pin_and_a_short_one_is_refused(local):
    with pytest.raises(SidelongError, match="No PIN"):
        local.pin.unlock("")
    with pytest.raises(SidelongError, match="from 4"):
        local.pin.set("123")


@pytest.fixture
def locked_out(local, calendar, quick_hashes):
    local.pin.set("4711")
    for _ in range(3):
        local.pin.unlock("0000")
    return local


def test_the_wait_doubles_and_outlasts_a_restart(locked_out, calendar):
    with open_gallery() as restarted:
        with pytest.raises(SidelongError, match="Try again"):
            restarted.pin.unlock("4711")
        calendar.days += 16 / DAY_S
        assert not restarted.pin.unlock("0000")
        assert 15 < restarted.pin.wait_s <= 30
        calendar.days += 31 / DAY_S
        assert restarted.pin.unlock("4711")
        assert restarted.pin.wait_s == 0


def test_a_clock_that_is_set_back_does_not_lengthen_the_wait(locked_out, calendar):
    calendar.days = -1000
    assert 0 < locked_out.pin.wait_s <= 15
    calendar.days += 16 / DAY_S
    assert locked_out.pin.unlock("4711")


def test_a_reset_from_elsewhere_ends_the_wait(locked_out):
    with open_gallery() as desk:
        desk.pin.set("0815")
    assert locked_out.pin.unlock("0815")
