import numpy as np
import pytest

from core.frame import Frame
from tests.support.window import until
from ui.widgets.application import dispose
from ui.widgets.drawing import DrawingWorker
from ui.widgets.theme import Colour
from ui.widgets.video import Video, VideoView


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("cover", [False, True])
def test_a_point_of_the_frame_is_where_its_pixel_is_painted(gui, mirrored, cover):
    colour = np.zeros((120, 160, 3), np.uint8)
    colour[28:33, 58:63] = 255, 0, 0
    view = VideoView(Video(mirrored=mirrored, cover=cover))
    view.resize(300, 400)
    view.video.frame = Frame.photograph(colour)
    painted = view.grab().toImage()
    point = view.video.to_area(np.array([[60, 30]]))[0].toPoint()
    dispose(view)
    assert painted.pixelColor(point).name() == "#ff0000"
    assert (point.x() > 150) == mirrored


def test_a_drawing_from_the_other_thread_is_shown_and_none_outlasts_the_picture(gui):
    def middle():
        return view.grab().toImage().pixelColor(80, 60).name()

    view = VideoView(Video())
    view.resize(160, 120)
    view.show()
    worker = DrawingWorker(view)
    red, green = (Frame.photograph(np.full((120, 160, 3), rgb, np.uint8)) for rgb in ((255, 0, 0), (0, 255, 0)))
    order = view.to_draw(red)
    view.to_draw(green)  # which the view would paint by itself
    worker.draw([(view, order)])
    until(lambda: middle() == "#ff0000")
    worker.close()
    view.clear()
    view.show_drawing(order.drawn())
    assert middle() == Colour.CARD
    dispose(view)
