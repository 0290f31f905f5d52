"""The operator window's layout."""

from pathlib import Path

from PySide6.QtCore import QMargins, QSize, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QMainWindow, QSizePolicy, QWidget

from sensors.catalogue import RECORDING_SUFFIXES
from ui.operator.panels.attendance.help_strip import HelpStrip
from ui.operator.panels.attendance.latest import LatestPanel
from ui.operator.panels.attendance.today import TodayPanel
from ui.operator.panels.camera.enrol import EnrolPanel
from ui.operator.panels.camera.live import LivePanel
from ui.operator.panels.camera.matches import MatchesPanel, Portraits
from ui.operator.panels.header import Header
from ui.operator.panels.notices import Notices
from ui.operator.panels.roster.people import PEOPLE_PX, PeoplePanel
from ui.operator.panels.roster.person import PersonPanel
from ui.operator.panels.sign_in import SignInPanel
from ui.operator.panels.status import StatusBar
from ui.widgets.layout import as_widget, column, row

SIZE = QSize(1366, 768)  # the size that the layout is designed for, and that of the demo's screenshot
LARGEST_AT_START = QSize(1920, 1080)
TALL_PX, WIDE_PX = 900, 1700  # from these sizes on, there is room for the latest visits and for a wider list
WIDE_PEOPLE_PX = 290
FRAME = QMargins(2, 36, 2, 4)  # room for the title bar, whose size is unknown until the window shows


class OperatorWindow(QMainWindow):
    files_dropped = Signal(list)
    recording_dropped = Signal(str)

    def __init__(self, portraits: Portraits) -> None:
        super().__init__()
        self.setWindowTitle("Sidelong")
        self.setAcceptDrops(True)
        self.header, self.notices, self.status = Header(), Notices(), StatusBar()
        self.people, self.live = PeoplePanel(portraits), LivePanel()
        self.matches, self.enrol, self.person = MatchesPanel(portraits), EnrolPanel(), PersonPanel()
        self.today, self.latest, self.help = TodayPanel(), LatestPanel(), HelpStrip()

        self._beside_matches = column(self.enrol, self.today, grow=self.today)
        beside = as_widget(self._beside_matches)
        # Three fifths of the height are enough for the whole ranking.
        verdicts = as_widget(column(self.matches, self.latest, grow={self.matches: 3, self.latest: 2}))
        self.latest.hide()
        pair = row(verdicts, beside)
        for half in verdicts, beside:
            half.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
            half.setMinimumWidth(300)
        self.enrol.changed.connect(self._arrange)
        self._centre = column(self.notices, self.live, pair, grow={self.live: 100, pair: 1})
        body = row(self.people, self._centre, self.person, grow={self._centre: 2, self.person: 1}, margin=10)
        self.sign_in = SignInPanel()
        self.locked_notices = Notices()  # anyone may read these, so they must hold no personal data
        self._beside_sign_in = row(self.sign_in)
        self._unlocked = as_widget(column(self.header, body, grow=body, gap=0))
        self._locked = as_widget(
            column(self.locked_notices, self._beside_sign_in, grow=self._beside_sign_in, margin=10)
        )
        pages = column(self._unlocked, self._locked)
        self.setCentralWidget(as_widget(column(self.help, pages, grow=pages, gap=0)))
        self._locked.hide()
        self.setStatusBar(self.status)
        self.resize(self.screen().availableSize().shrunkBy(FRAME).boundedTo(LARGEST_AT_START))
        self.enrol.name.setFocus()
        QShortcut(QKeySequence("Ctrl+Q"), self).activated.connect(self.close)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.people.search.setFocus)

    def show_locked(self, locked: bool) -> None:
        """A locked window shows only calls for help, silent kiosks, who is here and the roll call."""
        if locked != self._locked.isHidden():
            return
        (self._beside_sign_in if locked else self._beside_matches).addWidget(self.today, 1)
        for unlocked_only in self.today.check_out, self.today.arrived:
            unlocked_only.setEnabled(not locked)
        if locked:
            self.today.here.setChecked(True)
        # Hide first: if both pages showed for a moment, the window would grow to hold them, and stay so.
        (self._unlocked if locked else self._locked).hide()
        (self._locked if locked else self._unlocked).show()
        self._arrange()
        self.setAcceptDrops(not locked)
        if locked:
            self.sign_in.show_outcome("")
        else:
            self.enrol.name.setFocus()

    def add_under_feed(self, widget: QWidget) -> None:
        self._centre.insertWidget(self._centre.indexOf(self.live) + 1, widget)

    def _arrange(self) -> None:
        """Fit the panels to the window's size. In a low one, the open enrolment form hides the list of who is here."""
        is_tall = self.height() >= TALL_PX
        self.latest.setVisible(is_tall)
        self.today.setHidden(self.enrol.is_open and self._locked.isHidden() and not is_tall)
        self._beside_matches.setStretchFactor(self.enrol, 2 * self.enrol.is_open)
        self.people.setFixedWidth(WIDE_PEOPLE_PX if self.width() >= WIDE_PX else PEOPLE_PX)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if len(paths) == 1 and paths[0].suffix.casefold() in RECORDING_SUFFIXES:
            self.recording_dropped.emit(str(paths[0]))
        else:
            self.files_dropped.emit(paths)
        event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the sender would delete the files
        event.accept()
