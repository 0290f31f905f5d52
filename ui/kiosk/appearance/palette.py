"""The kiosk's colours: a light or dark theme with the site's colour, always legible."""

from string import Template

from PySide6.QtGui import QColor

from resources import RESOURCES
from ui.widgets.theme import Colour

MIN_CONTRAST = 4.5  # WCAG 2's level AA for text
LIGHT = {
    Colour.GROUND: "#f6f7f9",
    Colour.RAISED: "#ffffff",
    Colour.LINE: "#c9d0da",
    Colour.SELECTED: "#dfe4eb",
    Colour.TEXT: "#151b24",
    Colour.MUTED: "#525e6e",
    Colour.GOOD: "#13774a",
    Colour.WARNING: "#8f5a00",
    Colour.BAD: "#b8322a",
}


class Palette:
    """Gives the kiosk's own value for each of the theme's colours. The operator window keeps the theme's."""

    def __init__(self, theme: str = "dark", site_colour: str = Colour.ACCENT) -> None:
        self._colours = {colour: QColor(LIGHT.get(colour, colour) if theme == "light" else colour) for colour in Colour}
        self._colours[Colour.ACCENT] = accent = self._legible(QColor(site_colour))
        self._colours[Colour.INK] = max(QColor("white"), QColor("black"), key=lambda ink: contrast(ink, accent))

    def __getitem__(self, colour: Colour) -> QColor:
        return QColor(self._colours[colour])

    def translucent(self, colour: Colour, alpha: int) -> QColor:
        seen_through = self[colour]
        seen_through.setAlpha(alpha)
        return seen_through

    def style_sheet(self, text_px: int) -> str:
        """The kiosk's style sheet. All sizes follow from `text_px`, that of ordinary text."""
        shares = {"small": 0.82, "normal": 1, "large": 1.6, "corner": 0.6, "padding": 0.45, "ring": 0.14}
        sizes = {name: f"{max(round(share * text_px), 1)}px" for name, share in shares.items()}
        colours = {colour.name.lower(): value.name() for colour, value in self._colours.items()}
        return Template((RESOURCES / "kiosk.qss").read_text(encoding="utf-8")).substitute(colours | sizes)

    def _legible(self, colour: QColor) -> QColor:
        """The colour, made lighter or darker until it has enough contrast with the background."""
        ground, hsl = self[Colour.GROUND], colour.toHsl()
        step = -1 if ground.lightness() > 127 else 1
        while contrast(colour, ground) < MIN_CONTRAST:
            hsl.setHsl(hsl.hslHue(), hsl.hslSaturation(), hsl.lightness() + step)
            colour = QColor(hsl.name())
        return colour


def contrast(one: QColor, other: QColor) -> float:
    """WCAG 2's contrast ratio, from 1 to 21."""
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: QColor) -> float:
    channels = colour.redF(), colour.greenF(), colour.blueF()
    red, green, blue = (each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in channels)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
