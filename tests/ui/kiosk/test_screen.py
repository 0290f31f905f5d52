from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from core.frame import Box
from core.head.checks.turn import Side
from core.head.face import Face
from core.kiosk.challenge import Prompt
from core.kiosk.reception import Display, Stage
from core.kiosk.reply import Reply
from sensors.simulator import CAST, Actor, SimulatedScene, render
from ui.kiosk.appearance.mirror import veiled
from ui.kiosk.messages import STARTING, message_for
from ui.kiosk.screen import KioskScreen
from ui.widgets.application import dispose

FRONT, BEHIND = Actor(CAST[0], x_mm=-40), Actor(CAST[1], distance_mm=1050, x_mm=170)
FRAME = render(SimulatedScene((FRONT, BEHIND)))


@pytest.fixture(params=[(1366, 768), (768, 1366)], ids=["landscape", "portrait"])
def screen(gui, request):
    made = KioskScreen(QApplication.primaryScreen())
    made.showNormal()
    made.resize(*request.param)
    yield made
    dispose(made)


def detail(picture, actor):
    """The fine contrast about the eyes, nose and mouth."""
    patch = picture[Box.around(Face(FRAME, actor.pose).landmarks_px).slices].astype(float)
    return np.abs(np.diff(patch, 2, axis=0)).mean()


@pytest.mark.parametrize("by", ["depth", "its track"])
def test_a_face_over_the_shoulder_is_frosted(by):
    frame = FRAME if by == "depth" else replace(FRAME, depth_mm=None)
    others = () if by == "depth" else (Face(frame, BEHIND.pose),)
    picture = veiled(frame, Display(Stage.CHECKING, 1, Face(frame, FRONT.pose, by == "depth"), others=others))
    assert detail(picture, FRONT) == pytest.approx(detail(FRAME.colour, FRONT), rel=0.05)
    assert detail(picture, BEHIND) < 0.15 * detail(FRAME.colour, BEHIND)


def test_a_picture_held_up_is_frosted_like_an_empty_room():
    spoof = Display(Stage.SPOOF, 1, Face(FRAME, FRONT.pose))
    assert np.array_equal(veiled(FRAME, spoof), veiled(FRAME, Display()))


@pytest.mark.parametrize(("side", "towards"), [(Side.LEFT, -1), (Side.RIGHT, 1)])
def test_the_ring_fills_from_the_side_of_the_mirror_that_the_words_name(screen, side, towards):
    frame = replace(FRAME, colour=np.zeros_like(FRAME.colour))
    display = Display(Stage.TURN, 1, Face(frame, Actor(CAST[0]).pose), prompt=Prompt(side, 0.0, progress=0.4))
    screen.present(message_for(display, Reply()), frame, display)
    image = screen.mirror.grab().toImage()
    row = [image.pixelColor(x, image.height() // 2).name() for x in range(image.width())]
    filled = np.flatnonzero(np.array(row) == screen.board.message.colour.q().name())
    assert set(np.sign(filled - image.width() / 2)) == {towards}
    assert screen.board.message.headline == f"Turn your head to the {side.name.lower()}"


def test_the_picture_is_mirrored_and_fills_its_place_beside_the_words(screen):
    colour = np.zeros_like(FRAME.colour)
    colour[:, :160, 0] = 255
    screen.present(STARTING, replace(FRAME, colour=colour), Display())
    mirror, image = screen.mirror, screen.mirror.grab().toImage()
    assert image.pixelColor(image.width() - 5, image.height() // 2).red() > 100
    assert image.pixelColor(5, image.height() // 2).red() < 20
    assert mirror.video.place().contains(mirror.rect().toRectF())
    assert not mirror.geometry().contains(screen.board.mapTo(screen, screen.board.rect().topLeft()))


@pytest.mark.parametrize("name", ["Ada", "<b>O'Neil</b>", "W" * 200, "李雷 " * 66])
def test_any_name_is_whole_and_plain_and_a_short_one_is_large(screen, name):
    screen.present(STARTING._replace(headline=name, lead="Welcome"), FRAME, Display())
    screen.grab()
    paragraphs = screen.board.paragraphs()
    headline = paragraphs[1].layout
    assert headline.text() == name
    assert headline.boundingRect().width() <= screen.board.width()
    assert sum(each.height for each in paragraphs) < 0.65 * screen.board.height()
    assert len(name) > 3 or headline.font().pixelSize() > 55
