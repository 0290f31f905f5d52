"""The roll call on paper: everyone who is here, with a box to tick."""

from datetime import datetime

from PySide6.QtCore import QBuffer, QRectF, Qt
from PySide6.QtGui import QPagedPaintDevice, QPageLayout, QPainter, QPdfWriter, QPen

from core.attendance.today import Attendee, Today
from core.errors import SidelongError
from ui.widgets.theme import font

POINTS_PER_INCH = 72
MARGIN_PT, HEAD_PT, LINE_PT, BOX_PT = 28, 40, 20, 10
IN_DOUBT = "Never checked out, and may have left"
LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


def print_roll_call(today: Today, site: str, paper: QPagedPaintDevice) -> None:
    """Paints the roll call on a printer or a PDF. Safe on any thread."""
    lines: list[Attendee | str] = [*today.here] or ["Nobody is checked in."]
    lines += [IN_DOUBT, *today.in_doubt] if today.in_doubt else []
    painter = QPainter()
    if not painter.begin(paper):
        raise SidelongError("The roll call was not printed: the printer could not be opened.")
    with painter:
        scale = paper.logicalDpiX() / POINTS_PER_INCH
        painter.scale(scale, scale)
        painter.translate(MARGIN_PT, MARGIN_PT)
        painter.setPen(QPen(Qt.GlobalColor.black, 0.5))
        width, height = paper.width() / scale - 2 * MARGIN_PT, paper.height() / scale - 2 * MARGIN_PT
        per_page = max(1, int((height - HEAD_PT) // LINE_PT))
        pages = [lines[start : start + per_page] for start in range(0, len(lines), per_page)]
        for number, page in enumerate(pages, 1):
            if number > 1:
                paper.newPage()
            _write(painter, QRectF(0, 0, width, LINE_PT), f"Roll call{site and ': '}{site}", size=15, bold=True)
            about = (
                f"{len(today.here):,} here at {today.at.astimezone():%Y-%m-%d %H:%M}. Page {number} of {len(pages)}."
            )
            _write(painter, QRectF(0, LINE_PT, width, LINE_PT), about)
            for place, line in enumerate(page):
                _paint_line(painter, QRectF(0, HEAD_PT + place * LINE_PT, width, LINE_PT), line)


def roll_call_pdf(today: Today, site: str, layout: QPageLayout) -> bytes:
    """The roll call as a PDF in memory, so that it can be saved like any export: atomically, and privately."""
    content = QBuffer()
    content.open(QBuffer.OpenModeFlag.WriteOnly)
    paper = QPdfWriter(content)
    paper.setPageLayout(layout)
    print_roll_call(today, site, paper)
    return bytes(content.data().data())


def _paint_line(painter: QPainter, area: QRectF, line: Attendee | str) -> None:
    if isinstance(line, str):
        _write(painter, area, line, bold=True)
        return
    painter.drawRect(QRectF(0, area.center().y() - BOX_PT / 2, BOX_PT, BOX_PT))
    since = f"since {datetime.fromtimestamp(line.in_s):%a %H:%M}"
    for text, start, end in (line.name, 0.04, 0.6), (line.ref, 0.62, 0.79), (since, 0.81, 1):
        _write(painter, area.adjusted(start * area.width(), 0, (end - 1) * area.width(), 0), text)


def _write(painter: QPainter, area: QRectF, text: str, *, size: int = 11, bold: bool = False) -> None:
    painter.setFont(font(size, bold=bold))
    painter.drawText(area, LINE, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width())))
