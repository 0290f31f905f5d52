"""The audit log."""

import re

from core.gallery import AuditEntry
from core.gallery.search import folded, matches, words_of
from ui.operator.desk import ANYONE, Desk, DeskDialog
from ui.operator.panels.log_table import LogTable
from ui.operator.wording import counted, moment
from ui.widgets.fields import search_field
from ui.widgets.layout import column
from ui.widgets.text import PlainLabel
from ui.workers.jobs import Job

WIDTHS_PX = {"Time": 175, "Action": 165, "Person": 160, "Detail": None, "Operator": 190}
FIRST_ENTRIES, MAX_ENTRIES = 200, 20_000
ABOUT = "Enrolments, erasures, exports, changes of settings and unlocks, newest first."
RECORD_ID = re.compile(r"\b([a-z])[0-9a-f]{16}\b")
ID_TAIL = 4  # characters of an id; enough to tell erased people apart on one screen


class AuditDialog(DeskDialog):
    """Lists the audit log. It keeps only ids and looks names up as it shows them, so an erased name is never kept."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Audit log", ABOUT)
        self._entries: list[tuple[str, AuditEntry]] = []  # each with the text that a search looks in
        self.search = search_field("Action, name, id, detail or operator")
        self.table, self.count = LogTable("Audit entries", WIDTHS_PX, self._cells), PlainLabel(role="muted")
        self.lay_out(column(self.search, self.table, self.count, grow=self.table))
        self.resize(1000, 600)
        self.search.textChanged.connect(self._list)
        desk.forget_on_erasure(self.search, ANYONE)
        desk.directory.listed.connect(self.table.viewport().update)
        self._read(FIRST_ENTRIES)

    def _read(self, limit: int) -> None:
        """Lists the newest `limit` entries. If there may be more, goes on to read up to `MAX_ENTRIES`."""

        def read(_job: Job) -> list[tuple[str, AuditEntry]]:
            entries = self.gallery.audit(limit=limit)
            return [(" ".join([moment(entry.at), *filter(None, entry[1:])]).casefold(), entry) for entry in entries]

        def take(entries: list[tuple[str, AuditEntry]]) -> None:
            self._entries = entries
            self._list()
            if len(entries) == limit < MAX_ENTRIES:
                self.count.setText("Reading older entries…")
                self._read(MAX_ENTRIES)

        self.run(read, take, lambda message: self.table.show_entries([], message))

    def _list(self) -> None:
        wanted = self.search.text().strip().casefold()
        words, people = words_of(wanted), self.gallery.everyone.values()
        named = {person.id for person in people if words and matches(words, folded(person.name))}
        found = [entry for text, entry in self._entries if wanted in text or entry.person_id in named]
        self.table.show_entries(found, "Nothing matches. Try fewer letters." if wanted else "Nothing has happened yet.")
        older = f" among the newest {MAX_ENTRIES:,}; the audit command prints them all"
        self.count.setText(counted(len(found), "entry", "entries") + older * (len(self._entries) == MAX_ENTRIES))

    def _cells(self, entry: AuditEntry) -> list[str]:
        """A row's texts, without the ids of captures and visits, which only the audit command prints."""
        action, who = entry.action[:1].upper() + entry.action[1:], self._name(entry.person_id or "")
        detail = RECORD_ID.sub(lambda found: self._name(found[0]) if found[1] == "p" else "", entry.detail)
        return [moment(entry.at), action, who, detail.strip(", "), entry.operator]

    def _name(self, person_id: str) -> str:
        if person := self.gallery.person(person_id):
            return person.name
        return person_id and f"Erased (…{person_id[-ID_TAIL:]})"
