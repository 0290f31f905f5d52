from core.gallery.logs import Means
from tests.support.captures import enrol_noise
from tests.support.dialogs import column_of, open_dialog
from tests.support.window import until


def test_the_audit_log_shows_and_finds_names_but_not_those_of_the_erased(desk, gallery, monkeypatch):
    monkeypatch.setattr("ui.operator.custody.audit.FIRST_ENTRIES", 2)
    ada, gone = enrol_noise(gallery, "Ada Müller"), enrol_noise(gallery, "Gone")
    visit = gallery.visits.record(ada, means=Means.HAND)
    gallery.erase(gone.id)
    dialog = open_dialog(desk, "Audit")
    until(lambda: column_of(dialog.table, 1) == ["Erase", "Add visit", "Enrol", "Enrol"])
    assert column_of(dialog.table, 3)[1] == f"in at {visit.at.astimezone().isoformat(timespec='seconds')}"
    erased = f"Erased (…{gone.id[-4:]})"
    for wanted, names in ("MULLER ada", [ada.name] * 2), ("Gone", []), ("erase", [erased]), (gone.id, [erased] * 2):
        dialog.search.setText(wanted)
        assert column_of(dialog.table, 2) == names
