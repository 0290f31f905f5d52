"""The card that shows the verdict above the ranking of candidates."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QLabel, QWidget

from core.inspection.diagnosis import STAYING, score_text
from core.recognition.verdict import Candidate, Outcome, Verdict
from ui.operator.wording import Headline, angle, headline_of
from ui.widgets.layout import Card, button, column, row
from ui.widgets.pictures import RIGHT, SMOOTH, fill_rounded, paint_picture, paint_text
from ui.widgets.text import TOP, ElidedLabel, PlainLabel
from ui.widgets.theme import Colour, icon

Portraits = Callable[[str], QImage | None]

HEADING_PX, ROW_PX = 20, 38
THRESHOLD_SHARE = 0.4  # of a bar's length
EXPLANATIONS = {
    Outcome.MATCH: "Recognised, and live by depth.",
    Outcome.UNKNOWN: "Nobody enrolled matches well enough.",
    Outcome.UNDECIDED: "A name needs a few frames that agree.",
    Outcome.SPOOF: "This is a picture of a face.",
    Outcome.NO_FACE: "Stand in front of the camera.",
}


def bar_share(score: float, threshold: float) -> float:
    """How much of its bar a score fills. Scores have no upper limit, so the scale flattens out."""
    weighted = THRESHOLD_SHARE * max(score, 0)
    return weighted / (weighted + (1 - THRESHOLD_SHARE) * threshold)


class Ranking(QWidget):
    chosen = Signal(str)

    def __init__(self, portraits: Portraits) -> None:
        super().__init__()
        self.candidates: Sequence[Candidate] = ()
        self._portraits, self._threshold = portraits, 1.0
        self._named: str | None = None
        self.setMinimumHeight(HEADING_PX + ROW_PX)
        self.setAccessibleName("Ranking")

    def show_ranking(self, verdict: Verdict, threshold: float) -> None:
        shown = verdict.candidates, verdict.person.id if verdict.person else None, threshold
        if shown != (self.candidates, self._named, self._threshold):
            self.candidates, self._named, self._threshold = shown
            self.setAccessibleDescription(", ".join(f"{each.name} {each.score:.1f}" for each in self.candidates))
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = int((event.position().y() - HEADING_PX) // ROW_PX)
        if 0 <= place < len(self._visible_candidates()):
            self.chosen.emit(self.candidates[place].id)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.candidates:
            return
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            heading = QRectF(0, 0, self.width(), HEADING_PX - 4)
            paint_text(
                painter, heading, f"Score (the tick is the threshold, {self._threshold:.1f})", Colour.MUTED, size_px=11
            )
            if self._views_differ:
                paint_text(painter, heading, "Best yaw", Colour.MUTED, size_px=11, align=RIGHT)
            for place, candidate in enumerate(self._visible_candidates()):
                self._paint_row(painter, QRectF(0, HEADING_PX + place * ROW_PX, self.width(), ROW_PX), candidate)

    @property
    def _views_differ(self) -> bool:
        """Whether to show the best yaw. It says nothing if the method compares everyone at the same one."""
        return len({each.view_yaw_deg for each in self.candidates}) > 1

    def _visible_candidates(self) -> Sequence[Candidate]:
        return self.candidates[: (self.height() - HEADING_PX) // ROW_PX]

    def _paint_row(self, painter: QPainter, area: QRectF, candidate: Candidate) -> None:
        named = candidate.id == self._named
        paint_picture(painter, QRectF(0, area.top() + 3, 32, 32), self._portraits(candidate.id))
        line = QRectF(42, area.top() + 3, area.width() - 42 - 56, 18)
        paint_text(painter, line.adjusted(0, 0, -44, 0), candidate.name, Colour.TEXT if named else Colour.MUTED)
        paint_text(painter, line, score_text(candidate.score), Colour.MUTED, size_px=12, align=RIGHT)
        if self._views_differ:
            paint_text(painter, area, angle(candidate.view_yaw_deg), Colour.MUTED, size_px=12, align=RIGHT)
        bar = QRectF(line.left(), line.bottom() + 4, line.width(), 5)
        fill_rounded(painter, bar, Colour.LINE.q(), 2.5)
        tick = QPointF(bar.left() + THRESHOLD_SHARE * bar.width(), bar.center().y())
        bar.setWidth(bar.width() * bar_share(candidate.score, self._threshold))
        fill_rounded(painter, bar, (Colour.GOOD if named else Colour.FAINT).q(), 2.5)
        painter.setPen(QPen(Colour.TEXT.q(), 1.5))
        painter.drawLine(tick - QPointF(0, 4), tick + QPointF(0, 4))


class MatchesPanel(Card):
    def __init__(self, portraits: Portraits) -> None:
        super().__init__()
        self._mark, self._picture = QLabel(), ""
        self.verdict, self.detail = ElidedLabel(role="display"), PlainLabel(role="muted", wrap=True, align=TOP)
        self.detail.setFixedHeight(34)  # two lines, so that the ranking stays where it is
        self.ranking = Ranking(portraits)
        self.why = button("Why?", role="link", tip="Open this frame in the inspector")
        top = row(self._mark, self.verdict, self.why, grow=self.verdict, gap=10)
        self.setLayout(column(top, self.detail, self.ranking, grow=self.ranking, gap=2, margin=14))

    def show_verdict(self, verdict: Verdict, threshold: float, *, anyone_enrolled: bool, barred: str = "") -> None:
        """Show a verdict with its ranking. `barred` says why the person who is named may not enter."""
        headline, detail = headline_of(verdict), verdict.hint or EXPLANATIONS[verdict.outcome]
        if barred:
            headline = Headline(headline.text, Colour.WARNING, "warning")
            detail = f"{barred}. A kiosk sends them to the desk."
        elif verdict.outcome is Outcome.MATCH and not verdict.live:
            detail = "Recognised. Liveness is unchecked until they turn their head."
        elif verdict.outcome is Outcome.UNKNOWN and not anyone_enrolled:
            detail = "Nobody is enrolled yet. Type a name and capture this person."
        elif verdict.outcome is Outcome.UNKNOWN and any(each.score >= threshold for each in verdict.candidates):
            detail = STAYING
        self._say(headline, detail)
        self.ranking.show_ranking(verdict, threshold)
        self.why.setVisible(bool(verdict.candidates))

    def show_nothing(self, reason: str) -> None:
        self._say(Headline("No verdict", Colour.MUTED, "camera"), reason)
        self.ranking.show_ranking(Verdict(Outcome.NO_FACE), 1.0)
        self.why.hide()

    def _say(self, headline: Headline, detail: str) -> None:
        if headline.picture != self._picture:
            self._picture = headline.picture
            self._mark.setPixmap(icon(headline.picture, headline.colour).pixmap(32))
        self.verdict.say(headline.text, headline.colour.name.lower())
        self.detail.setText(detail)
