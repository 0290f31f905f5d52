"""Enrolling from pictures, folders and member sheets, dropped or chosen."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from core.enrolment.files import Captures, FileEnrolment, Remarks
from core.errors import SidelongError
from core.gallery import Consent, Newcomer, Person
from core.gallery.access import Permission
from core.head.face import Face
from core.members.listing import Listed, MemberList
from core.members.sheet.people import MemberSheet
from core.members.sheet.table import TABLE_SUFFIXES
from core.settings import Settings
from sensors.files import PICTURE_SUFFIXES, pictures_in, read_frame, read_sheet
from sensors.files.layout import INTRINSICS_NAMES, folders_in
from sensors.files.manifest import name_of, people_in_folder
from ui.operator.actions.storing import Storing
from ui.operator.desk import ANYONE, Action, Desk
from ui.operator.members.import_dialog import ImportDialog
from ui.operator.members.sheet_dialog import SheetDialog
from ui.operator.panels.roster.files_question import FilesQuestion
from ui.operator.wording import counted, first_few
from ui.widgets.dialogs import FOLDER, choose_paths, file_kinds
from ui.widgets.fields import notice_box
from ui.workers.steps import Abandon, Step

NAMES_SHOWN = 4
ABOUT_FILES = "A row for each person. Nobody is enrolled twice."


class Offered(NamedTuple):
    """The people in what was dropped. Pictures that come with no name are in `loose`, and also in `people`."""

    people: list[Listed]
    loose: list[Path]
    faults: list[str]


def sheet_among(paths: Sequence[Path]) -> MemberSheet | None:
    """Reads the member sheet among the paths, if there is one. Other paths are ignored, as they are its photos."""
    tables = [path for path in paths if path.suffix.casefold() in TABLE_SUFFIXES and not path.is_dir()]
    if tables[1:]:
        raise SidelongError(f"These are {len(tables)} sheets. Import one at a time.")
    return read_sheet(tables[0]) if tables else None


def sort_out(paths: Sequence[Path]) -> Offered:
    """Sorts dropped paths into people. A capture's depth and intrinsics files are passed over."""
    people: list[Listed] = []
    loose: list[Path] = []
    faults: list[str] = []
    pictures = [path for path in paths if path.suffix.casefold() in PICTURE_SUFFIXES and not path.is_dir()]
    usable = {picture for folder in {path.parent for path in pictures} for picture in pictures_in(folder)}
    loose += [path for path in pictures if path in usable] or pictures
    for path in sorted(set(paths) - set(pictures)):
        if path.is_dir() and len(paths) == 1 and not folders_in(path):
            loose += pictures_in(path)
        elif path.is_dir() and not folders_in(path) and (own := pictures_in(path)):
            people.append(Listed(path.name, None, own))
        elif path.is_dir():
            found = people_in_folder(path)
            people += [each for each in found if not each.fault]
            faults += [each.fault for each in found if each.fault]
        elif path.name.casefold() not in INTRINSICS_NAMES:
            faults.append(f"{path}: this is no picture, folder or sheet. An archive is imported under Archives.")
    if not people and not loose:
        raise SidelongError(faults[0] if faults else f"{paths[0]}: there are no pictures here.")
    return Offered(people + [Listed(name_of(each), None, [each]) for each in loose], [] if people else loose, faults)


class Importing(Action):
    def __init__(self, desk: Desk, storing: Storing) -> None:
        super().__init__(desk)
        self._storing, self._progress = storing, self.window.live.news
        self._files = FileEnrolment(desk.recogniser, read_frame)
        self.window.files_dropped.connect(self.offer)
        kinds = file_kinds("Sheets and pictures", PICTURE_SUFFIXES | TABLE_SUFFIXES)
        choose = partial(choose_paths, self.window, "Enrol from files", self.offer)
        self.window.people.add_files.triggered.connect(lambda: choose(kinds))
        self.window.people.add_folder.triggered.connect(lambda: choose(FOLDER))

    def offer(self, paths: list[Path]) -> None:
        if "import" in self._progress.shown or any(each.is_running for each in self.window.findChildren(ImportDialog)):
            self.desk.notices.fault("Other files are still being enrolled. Wait for them, or stop that.")
        else:
            self.jobs.run(lambda _: sheet_among(paths) or sort_out(paths), self._ask)

    def add_to(self, person: Person, consent: Consent | None = None) -> None:
        def add(paths: list[Path]) -> None:
            store = partial(self._storing.add_to, person, consent=consent)
            self._enrol_one(lambda remarks: self._files.captures_in(sort_out(paths).loose, remarks), [], store)

        choose_paths(self.window, "Add captures", add, file_kinds("Pictures", PICTURE_SUFFIXES))

    def _ask(self, offered: Offered | MemberSheet) -> None:
        if not (isinstance(offered, Offered) and offered.loose) and not self.desk.allows(Permission.IMPORT):
            return
        if isinstance(offered, MemberSheet):
            SheetDialog(self.desk, self._files, offered).show()
            return
        settings = self.gallery.settings
        names = [path.name for path in offered.loose] or [person.name for person in offered.people]
        text = first_few([name[:60] for name in names], NAMES_SHOWN)
        what = f"from {counted(len(names), 'picture')}" if offered.loose else counted(len(names), "person", "people")

        enrol = partial(self._enrol, offered, settings)
        notice, loose = settings.consent_notice, len(offered.loose)
        FilesQuestion(self.window, f"Enrol {what}", text, notice, enrol, loose=loose).open()

    def _enrol(self, offered: Offered, settings: Settings, name: str | None) -> None:
        """Enrols the loose pictures as one person with this name or, with None, everyone who is listed."""
        consent = Consent.given(settings, attested=True)
        if name is None:
            listing = MemberList([*(Listed("", fault=fault) for fault in offered.faults), *offered.people])
            dialog = ImportDialog(self.desk, self._files, "Enrol from files", ABOUT_FILES)
            dialog.account.table.hideColumn(0)  # files have no row numbers
            dialog.start(listing, consent)
            dialog.show()
        else:
            read = partial(self._files.captures_of_one, offered.loose)
            self._enrol_one(read, offered.faults, lambda faces: self._storing.enrol(Newcomer(name, faces, consent)))

    def _enrol_one(
        self,
        captures_for: Callable[[Remarks], Captures],
        faults: list[str],
        store: Callable[[list[Face]], Awaitable[None]],
    ) -> None:
        remarks, captures = Remarks(list(faults)), Captures()

        def read(go_on: Callable[[Captures], None], abandon: Abandon) -> None:
            job = self.jobs.run(lambda _: captures_for(remarks), go_on, failed=abandon)
            self._progress.begin("import", "Reading the pictures…", job.cancel)

        async def read_and_store() -> None:
            captures.update(await Step(read))
            self._progress.withdraw("import")
            if captures:
                await store(list(captures))

        def end() -> None:
            self._progress.withdraw("import")
            self._report("About the pictures" if captures else "None of the pictures could be used", remarks)

        self.run(read_and_store(), end)

    def _report(self, title: str, remarks: Remarks) -> None:
        kinds = [("Refused", "refusal", remarks.errors), ("Note", "note", remarks.notes)]
        if lines := [f"{lead}: {remark}" for lead, _, remarks in kinds for remark in remarks]:
            box = notice_box("\n".join(lines), least_px=(620, 200))
            text = " and ".join(counted(len(remarks), kind) for _, kind, remarks in kinds if remarks)
            self.desk.ask(title, f"{text}.", about=[ANYONE], body=box)
