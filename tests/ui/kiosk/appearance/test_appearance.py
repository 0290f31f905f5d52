import shutil
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from PySide6.QtGui import QAccessible, QColor
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit

from core.gallery.logs import Direction, Means, Visit
from core.head.checks.quality import Flaw
from core.kiosk.reception import Display, Stage
from core.kiosk.reply import Answer, Reply
from core.settings import KIOSK_LANGUAGES, KIOSK_THEMES, Settings
from tests.support.translate import update
from tests.support.window import click, frame_of
from ui.kiosk.appearance.language import TRANSLATIONS, tr
from ui.kiosk.appearance.palette import Palette, contrast
from ui.kiosk.messages import greeting, message_for
from ui.kiosk.screen import KioskScreen
from ui.widgets.application import dispose
from ui.widgets.theme import Colour


@pytest.fixture
def screen(gui):
    made = KioskScreen(QApplication.primaryScreen())
    made.showNormal()
    made.present(message_for(Display(), Reply()), frame_of(), Display())
    yield made
    dispose(made)
    assert tr("Welcome") == "Welcome"


def texts(file):
    return {each.findtext("source"): each.find("translation") for each in ElementTree.parse(file).iter("message")}


def test_every_text_is_translated_and_the_compiled_files_are_current(tmp_path):
    fresh = shutil.copytree(TRANSLATIONS, tmp_path / "translations")
    update(fresh)
    for code in KIOSK_LANGUAGES.keys() - {"en"}:
        found = texts(fresh / f"kiosk_{code}.ts")
        assert "Check in here" in found
        for source, translation in found.items():
            assert translation.text, source
            assert "type" not in translation.attrib, source
            assert ("%1" in source) == ("%1" in translation.text)
        assert found.keys() == texts(TRANSLATIONS / f"kiosk_{code}.ts").keys()
        assert (fresh / f"kiosk_{code}.qm").read_bytes() == (TRANSLATIONS / f"kiosk_{code}.qm").read_bytes()


def test_no_stage_or_advice_is_left_in_english_and_a_name_is_never_translated(screen):
    click(screen.language)
    assert screen.board.message.headline == "Registre aquí su entrada"
    displays = [Display(stage) for stage in set(Stage) - {Stage.GREETING, Stage.TURN, Stage.NOT_TURNED}]
    for display in displays + [Display(Stage.UNKNOWN, hint=flaw.advice) for flaw in Flaw]:
        english = message_for(display, Reply())
        assert bool(english.small_print) == bool(display.hint)
        assert set(english[2:5]) & set(english.translated()[2:5]) <= {""}
    assert greeting(
        "Welcome", Reply(Answer.LOGGED, Visit("v", None, "Welcome", "", Direction.OUT, Means.GUEST)), None
    ).translated()[2:6] == (
        "Welcome",
        "Salida registrada.",
        "",
        "Hasta pronto",
    )


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080), (600, 1024), (480, 320), (320, 480)])
def test_in_every_language_each_control_has_a_name_and_room_for_its_words(screen, size):
    screen.resize(*size)
    for language in KIOSK_LANGUAGES:
        screen.follow_settings(Settings(kiosk_language=language))
        for pad in screen.number_pad, screen.guest_pad, screen.pin_pad, None:
            screen.show_pad(pad) if pad else screen.show_board()
            QApplication.processEvents()
            for control in [*screen.findChildren(QAbstractButton), *screen.findChildren(QLineEdit)]:
                assert QAccessible.queryAccessibleInterface(control).text(QAccessible.Text.Name)
                if control.isVisible():
                    assert control.fontMetrics().horizontalAdvance(control.text()) < control.width()
            label = pad.answer if pad else screen.notice
            assert label.isVisible()
            assert label.heightForWidth(label.width()) <= label.height()


def test_the_sites_name_logo_and_theme_are_shown_and_a_missing_logo_is_left_out(screen, tmp_path, caplog):
    Image.new("RGB", (300, 100), "#ff00ff").save(logo := tmp_path / "logo.png")
    screen.follow_settings(Settings(site_name="<b>Gym</b>", kiosk_logo=str(logo), kiosk_theme="light"))
    QApplication.processEvents()
    image, middle = screen.grab().toImage(), screen.banner.logo.rect().center()
    assert image.pixelColor(screen.banner.logo.mapTo(screen, middle)).name() == "#ff00ff"
    assert image.pixelColor(image.width() - 1, image.height() - 1).lightness() > 240
    assert screen.banner.name.text() == "<b>Gym</b>"
    screen.follow_settings(Settings(kiosk_logo=str(tmp_path / "gone.png")))
    assert screen.banner.logo.isHidden()
    assert "gone.png cannot be shown" in caplog.text


def test_contrast_is_wcags():
    assert contrast(QColor("black"), QColor("white")) == pytest.approx(21)
    assert contrast(QColor("#767676"), QColor("white")) == pytest.approx(4.54, abs=0.01)


@given(st.sampled_from(list(KIOSK_THEMES)), st.binary(min_size=3, max_size=3))
def test_any_site_colour_leaves_all_text_legible(theme, rgb):
    palette = Palette(theme, f"#{rgb.hex()}")
    for colour in Colour.TEXT, Colour.MUTED, Colour.ACCENT, Colour.GOOD, Colour.WARNING, Colour.BAD:
        assert contrast(palette[colour], palette[Colour.GROUND]) >= 4.5
    assert contrast(palette[Colour.INK], palette[Colour.ACCENT]) >= 4.5
