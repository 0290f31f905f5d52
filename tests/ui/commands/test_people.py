import pytest

from core.gallery import open_gallery
from core.gallery.archives import container as archive_file
from core.gallery.storage import schema
from tests.support.captures import enrol_noise
from tests.support.commands import json_lines, run
from tests.support.custody import PASSPHRASE, damage, names


@pytest.fixture
def gallery(monkeypatch):
    monkeypatch.setattr(archive_file, "SCRYPT_COST", 16)
    monkeypatch.delenv("SIDELONG_PASSPHRASE", raising=False)
    with open_gallery() as opened:
        for name, ref in [("<b>O'Neil</b>", None), ("李雷", "7"), ("李雷", "8")]:
            opened.visits.record(enrol_noise(opened, name, ref=ref))
        yield opened


def test_list_and_show(gallery):
    listed = [(line["id"], line["name"]) for line in json_lines("people", "list")]
    assert listed == [(person.id, person.name) for person in gallery.people()]
    assert ["李雷", "8"] in [line.split()[:2] for line in run("people", "list").stdout.splitlines()]
    assert gallery.settings.consent_notice in run("people", "show", "7").stdout


def test_missing_backups_are_noted_until_they_are_set_up_or_declined(gallery, home):
    assert "there is no backup" in run("maintain").stderr
    run("backups", "--none")
    assert run("maintain").stderr == ""
    assert "Last backup: 2" in run("backups", env={"SIDELONG_PASSPHRASE": PASSPHRASE}).stdout
    assert len(list(home.glob("backups/*.sidelong"))) == 1
    assert run("maintain").stderr == ""


def test_visits_never_replace_the_gallery_or_its_key(gallery):
    for own in (gallery.label, gallery.key_file):
        assert "belongs to Sidelong" in run("visits", "--csv", own, "--yes", exits=1).stderr
    assert len(json_lines("people", "list")) == 3


def test_rename_and_renew(gallery):
    before = gallery.find("7").consent
    run("people", "rename", "7", "=1+1")
    run("people", "renew", "=1+1")
    assert gallery.find("7").name == "=1+1"
    assert gallery.find("7").consent.expires_at > before.expires_at


def test_a_renewal_keeps_the_record_of_what_was_agreed_to_even_in_an_archive(gallery, tmp_path, monkeypatch):
    before = gallery.find("7").consent
    gallery.change_settings(consent_notice="A text that they never saw.")
    run("people", "renew", "7")
    after = gallery.find("7").consent
    assert (after.notice, after.given_at, after.attested) == (before.notice, before.given_at, before.attested)
    monkeypatch.setenv("SIDELONG_PASSPHRASE", PASSPHRASE)
    run("people", "export", tmp_path / "all")
    run("people", "import", tmp_path / "all", "--gallery", tmp_path / "other.db")
    assert "Renewed:" in run("people", "show", "7", "--gallery", tmp_path / "other.db").stdout


def test_a_shorter_term_is_asked_about_and_a_longer_one_is_not(gallery):
    assert "older than a day" in run("settings", "visit_retention_days", 1, input="n\n", exits=1).stderr
    assert run("settings", "visit_retention_days").stdout == "visit_retention_days = 90\n"
    run("settings", "visit_retention_days", 100)
    assert run("settings", "visit_retention_days", 1, "--yes").stdout == "visit_retention_days = 1\n"


def test_slips_at_the_keyboard_are_named_before_anything_is_made(gallery, tmp_path):
    assert "in quotes" in run("enrol", "--consent", "x", "--name", "Eve", "Smith", "a.jpg", exits=2).stderr
    assert "later than" in run("visits", "--since", "2026-02-01", "--until", "2026-01-01", exits=2).stderr
    assert "nope" in run("people", "import", tmp_path / "nope", "--gallery", tmp_path / "new.db", exits=1).stderr
    assert not (tmp_path / "new.db").exists()


def test_erase_asks_first_and_refuses_an_ambiguous_name(gallery):
    assert "ambiguous" in run("people", "erase", "李雷", "--yes", exits=1).stderr
    run("people", "erase", "7", input="n\n", exits=1)
    assert len(gallery.people()) == 3
    run("people", "erase", "7", input="y\n")
    run("people", "erase", "李雷", "--yes")
    assert names(gallery) == ["<b>O'Neil</b>"]


def test_a_damaged_record_is_reported_and_can_be_erased(gallery):
    person = gallery.find("7")
    damage(gallery, schema.people, id=person.id)
    assert f"{person.id} is damaged" in run("people", "list").stderr
    run("people", "erase", person.id, "--yes")
    assert run("people", "list").stderr == ""


def test_export_and_import_on_a_new_machine(gallery, tmp_path):
    archive, new_machine = tmp_path / "all", {"SIDELONG_HOME": str(tmp_path / "home")}
    assert "SIDELONG_PASSPHRASE" in run("people", "export", archive, exits=1).stderr
    assert PASSPHRASE not in run("people", "export", archive, input=f"{PASSPHRASE}\n" * 2).output
    assert "passphrase is wrong" in run("people", "import", archive, input="guess\n", env=new_machine, exits=1).stderr
    new_machine["SIDELONG_PASSPHRASE"] = PASSPHRASE
    assert run("people", "import", archive, "--only", "8", env=new_machine).stdout == "Imported: 1.\n"
    assert run("people", "import", archive, env=new_machine).stdout == "Imported: 2. Already here: 1.\n"


def test_visits_and_audit(gallery, tmp_path):
    assert [line["ref"] for line in json_lines("visits", "--find", "李")] == ["8", "7"]
    today = f"{gallery.visits.read()[0].at.astimezone():%Y-%m-%d}"
    assert "李雷" in run("visits", "--since", today, "--until", today).stdout
    assert run("visits", "--until", "2001-01-01").stdout == ""
    run("visits", "--csv", tmp_path / "visits.csv")
    assert len((tmp_path / "visits.csv").read_bytes().splitlines()) == 4
    assert {line["id"] for line in json_lines("audit")} - {None} == {person.id for person in gallery.people()}
    assert "李雷" not in run("audit").stdout


def test_settings_and_maintenance(gallery, tmp_path):
    assert run("settings", "false-match-rate", "1e-4").stdout == "false_match_rate = 0.0001\n"
    assert "not a valid integer" in run("settings", "backups_kept", "many", exits=2).stderr
    assert "There are: method" in run("settings", "colour", exits=1).stderr
    run("settings", "backup_folder", tmp_path, env={"SIDELONG_PASSPHRASE": PASSPHRASE})
    assert "Last backup: 2" in run("maintain").stdout
    assert len(list(tmp_path.glob("*.sidelong"))) == 1


def test_reset_pin(gallery):
    run("kiosk", "reset-pin", input="4711\n4711\n")
    assert gallery.audit()[0].action == "set PIN"
    assert gallery.pin.unlock("4711")


def test_a_damaged_gallery_does_not_replace_the_archive_that_could_repair_it(gallery, tmp_path, monkeypatch):
    monkeypatch.setenv("SIDELONG_PASSPHRASE", PASSPHRASE)
    archive = tmp_path / "all"
    run("people", "export", archive)
    whole = archive.read_bytes()
    damage(gallery, schema.people, id=gallery.find("7").id)
    assert "Import it to repair" in run("people", "export", archive, "--yes", exits=1).stderr
    assert archive.read_bytes() == whole
    assert "Exported 2 people" in run("people", "export", tmp_path / "rest", exits=1).stdout
    assert "Repaired: 1" in run("people", "import", archive).stdout


@pytest.mark.parametrize("command", ["people export", "people export --only 7", "visits --csv"])
def test_an_earlier_export_is_replaced_only_when_told(gallery, tmp_path, monkeypatch, command):
    monkeypatch.setenv("SIDELONG_PASSPHRASE", PASSPHRASE)
    file = tmp_path / "export"
    file.touch()
    run(*command.split(), file)
    for arguments, answer in ([], "y\n"), (["--yes"], None):
        before = file.read_bytes()
        gallery.visits.record(gallery.find("7"))
        for refusal in None, "\n", "n\n":
            assert "--yes" in run(*command.split(), file, input=refusal, exits=1).stderr
        assert file.read_bytes() == before
        run(*command.split(), file, *arguments, input=answer)
        assert file.read_bytes() != before


def test_a_csv_of_visits_is_audited(gallery, tmp_path):
    run("visits", "--csv", tmp_path / "visits.csv")
    assert [(entry.action, entry.detail) for entry in gallery.audit(limit=1)] == [("export visits", "visits: 3")]


@pytest.mark.parametrize(
    "command",
    ["people list", "identify a.png", "watch --source simulator", "maintain", "enrol --consent a --add-to A a.png"],
)
def test_a_mistyped_gallery_is_refused_and_nothing_is_made(tmp_path, home, command):
    assert "There is no gallery at" in run(*command.split(), "--gallery", tmp_path / "typo/a.db", exits=1).stderr
    assert [*tmp_path.iterdir(), *home.iterdir()] == []


def test_the_default_gallery_is_made_by_any_command():
    assert "Nobody is enrolled" in run("people", "list").stderr


def test_an_import_makes_the_gallery_that_it_names(gallery, tmp_path, monkeypatch):
    monkeypatch.setenv("SIDELONG_PASSPHRASE", PASSPHRASE)
    run("people", "export", tmp_path / "all")
    run("people", "import", tmp_path / "all", "--gallery", tmp_path / "new.db")
    assert len(json_lines("people", "list", "--gallery", tmp_path / "new.db")) == 3


def test_the_first_and_last_days_of_the_calendar_leave_no_visit_out(gallery):
    assert len(json_lines("visits", "--since", "0001-01-01", "--until", "9999-12-31")) == 3


def test_a_restored_gallery_asks_for_its_backups_to_be_resumed(gallery, home, tmp_path):
    env = {"SIDELONG_PASSPHRASE": PASSPHRASE}
    run("backups", env=env)
    (backup,) = home.glob("backups/*.sidelong")
    restore = run("--gallery", tmp_path / "restored", "people", "import", backup, env=env)
    assert "Run `sidelong backups`" in restore.stderr
