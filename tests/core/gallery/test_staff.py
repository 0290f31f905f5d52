import pytest

from core.attendance.exporting import export_visits
from core.attendance.payroll import HoursReport
from core.errors import SidelongError
from core.gallery import (
    export_archive,
    go_without_backups,
    import_archive,
    open_gallery,
    set_up_backups,
)
from core.gallery.access import NOBODY, NotAllowedError, Role, acting_as
from core.gallery.storage import schema
from core.inspection.lineup import audit_export
from core.members.own_copy import write_own_copy
from tests.support.captures import enrol_noise
from tests.support.commands import json_lines, run
from tests.support.custody import PASSPHRASE, damage, files_under

pytestmark = pytest.mark.usefixtures("quick_hashes")


@pytest.fixture
def staff(local):
    local.staff.add("Meg", Role.MANAGER, "the manager's")
    local.staff.add("Dan", Role.DESK, "the desk's own")
    return local.staff


def test_only_a_manager_may_and_the_audit_log_names_who_did(local, staff, tmp_path):
    ada, bob, cy = enrol_noise(local, "Ada"), local.enrol("Bob"), local.enrol("Cy")
    acts = [
        lambda: export_archive(local, tmp_path / "all", PASSPHRASE),
        lambda: import_archive(local, tmp_path / "all", PASSPHRASE),
        lambda: write_own_copy(local, ada, tmp_path / "ada.zip"),
        lambda: audit_export(local, ada.id),
        lambda: export_visits(local, [], tmp_path / "visits.csv"),
        lambda: HoursReport(local).export(tmp_path / "hours.csv"),
        lambda: local.merge(bob, cy),
        lambda: local.withdraw(ada.id),
        lambda: local.erase(ada.id),
        lambda: local.change_settings(site_name="Gym"),
        lambda: local.pin.set("4711"),
        lambda: set_up_backups(local, tmp_path / "backups", PASSPHRASE),
        lambda: go_without_backups(local),
        lambda: staff.add("Eve", Role.MANAGER, PASSPHRASE),
        lambda: staff.set_passphrase("Eve", PASSPHRASE),
        lambda: staff.set_role("Eve", Role.DESK),
        lambda: staff.remove("Eve"),
        staff.go_without,
    ]
    dan, meg = staff.sign_in("dan", "the desk's own"), staff.sign_in("Meg", "the manager's")
    for act in acts:
        before = local.audit()
        for account in dan, NOBODY:
            with acting_as(account), pytest.raises(NotAllowedError, match="Only a manager may"):
                act()
        assert local.audit() == before
        with acting_as(meg):
            act()
        assert local.audit()[0] not in before
        assert local.audit()[0].operator.startswith("Meg (")
    with acting_as(dan):
        assert enrol_noise(local, "Dee").consent.recorded_by == "Dan"


def test_there_is_always_a_manager_and_no_name_twice(local):
    with pytest.raises(SidelongError, match="must include a manager"):
        local.staff.add("Dan", Role.DESK, PASSPHRASE)
    assert local.staff.is_undecided
    local.staff.add("Meg", Role.MANAGER, PASSPHRASE)
    for refusal, act in {
        "already": lambda: local.staff.add("MEG", Role.DESK, PASSPHRASE),
        "at least 8": lambda: local.staff.add("Dan", Role.DESK, "short"),
        "include a manager": lambda: local.staff.remove("Meg"),
    }.items():
        with pytest.raises(SidelongError, match=refusal):
            act()
    assert local.staff.accounts == [("Meg", "manager")]


def test_guessing_is_slowed_for_that_name_through_a_restart_until_a_reset(local, staff, home):
    for _ in range(3):
        with pytest.raises(SidelongError, match="is wrong"):
            staff.sign_in("Meg", "a guess")
    staff.sign_in("Dan", "the desk's own")
    with open_gallery() as restarted, pytest.raises(SidelongError, match="Try again in"):
        restarted.staff.sign_in("Meg", "the manager's")
    run("staff", "passphrase", "meg", input="remembered now\n" * 2)
    assert staff.sign_in("Meg", "remembered now").is_manager
    acts = [(entry.action, entry.detail) for entry in local.audit()]
    assert acts[:4] == [
        ("sign in", "Meg"),
        ("reset passphrase", "Meg"),
        ("sign in", "Dan"),
        ("wrong passphrase", "Meg"),
    ]
    assert b"remembered now" not in b"".join(files_under(home).values())


def test_one_s_own_passphrase_changes_only_with_the_present_one(staff):
    with acting_as(staff.sign_in("Dan", "the desk's own")):
        with pytest.raises(SidelongError, match="is wrong"):
            staff.set_passphrase("Dan", PASSPHRASE)
        staff.set_passphrase("Dan", PASSPHRASE, present="the desk's own")
    staff.sign_in("Dan", PASSPHRASE)


def test_staff_come_back_with_a_restore_and_damage_lets_nobody_in(local, staff, elsewhere, tmp_path):
    export_archive(local, tmp_path / "all", PASSPHRASE)
    assert "Restored: staff." in import_archive(elsewhere, tmp_path / "all", PASSPHRASE).summary
    assert elsewhere.staff.sign_in("Dan", "the desk's own") == ("Dan", "desk")
    damage(local, schema.site, id="staff")
    with open_gallery() as reopened:
        assert reopened.staff.must_sign_in
        with pytest.raises(SidelongError, match="is damaged"):
            reopened.staff.sign_in("Meg", "the manager's")
        reopened.staff.add("Meg", Role.MANAGER, PASSPHRASE)
        reopened.staff.sign_in("Meg", PASSPHRASE)


def test_the_commands(monkeypatch):
    monkeypatch.setenv("SIDELONG_PASSPHRASE", PASSPHRASE)
    assert "SIDELONG_STAFF_PASSPHRASE" in run("staff", "add", "Meg", "--role", "manager", exits=1).stderr
    monkeypatch.setenv("SIDELONG_STAFF_PASSPHRASE", "of their own")
    run("staff", "add", "Meg", "--role", "manager")
    run("staff", "add", "Dan")
    run("staff", "role", "Dan", "manager")
    run("staff", "remove", "Meg")
    assert json_lines("staff", "list") == [{"name": "Dan", "role": "manager"}]
    run("staff", "none", exits=1)
    run("staff", "none", "--yes")
    assert json_lines("staff", "list") == []
