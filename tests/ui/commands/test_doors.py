from core.gallery import Membership, go_without_backups
from core.kiosk.health.pulse import Pulse
from tests.support.commands import json_lines, run


def test_rules_are_added_checked_listed_and_removed(gallery):
    gallery.enrol("Ada", ref="1", membership=Membership(("Staff",)))
    assert "no rules" in run("doors").stdout
    run("doors", "name", "Front door")
    told = run(
        "doors", "allow", "--kiosk", "front door", "--group", "Staff,Staf", "--days", "mon-fri", "--hours", "22:00-6:00"
    )
    assert "Nobody is in the group Staf." in told.stderr
    assert "without a face: 1" in told.stderr
    assert "badge or a copy" in run("doors", "accept", "badge", "on", exits=1).stderr
    run("doors", "accept", "badge", "on", "--yes")
    run("doors", "close", "2040-12-24", "2040-12-26")
    run("doors", "close", "2040-12-25", "--undo")
    run("doors", "check", "1", "--at", "2040-12-22 05:59")
    assert "outside their hours" in run("doors", "check", "1", "--at", "2040-12-23 05:59", exits=1).stdout
    assert "closed" in run("doors", "check", "1", "--at", "2040-12-24 23:00", exits=1).stdout
    (listed,) = json_lines("doors")
    assert (listed["rules"][0]["hours"], listed["closed_days"]) == ("22:00-06:00", ["2040-12-24", "2040-12-26"])
    assert listed["kiosks"] == {"Front door": ["depth", "badge"]}
    assert "is empty" in run("doors", "allow", "--group", " ", exits=1).stderr
    assert "every member may enter" in run("doors", "remove", 1, exits=1).stderr
    run("doors", "remove", 1, "--yes")
    assert gallery.audit()[0].action == "remove door rule"


def test_health_exits_with_1_while_something_needs_attention(gallery):
    gallery.enrol("Ada")
    assert "No daily backup" in run("health", exits=1).stdout
    go_without_backups(gallery)
    pulse = Pulse(gallery, "Front")
    for event in {"event": "unknown"}, {"event": "fault", "message": "Unplugged."}:
        pulse.tell(event)
    pulse.save()
    (report,) = json_lines("health", exits=1)
    assert (report["kiosks"][0]["state"], report["days"][0]["unknown"]) == ("failing", 1)
    assert "not recognised: 1" in run("health", "--retire", "Front").stdout


def test_accepting_a_proof_at_a_mistyped_kiosk_is_noted(gallery):
    gallery.enrol("Ada")
    run("doors", "name", "Front door")
    accept = "doors", "accept", "badge", "on", "--yes", "--kiosk"
    assert "No kiosk" not in run(*accept, "front door").stderr
    assert "No kiosk has run under the name Frnt door." in run(*accept, "Frnt door").stderr
