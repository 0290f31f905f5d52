import numpy as np
import pytest

from core.frame import Frame
from ui.widgets.application import dispose
from ui.widgets.video import VideoView


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("cover", [False, True])
def test_a_point_of_the_frame_is_where_its_pixel_is_painted(gui, mirrored, cover):
    colour = np.zeros((120, 160, 3), np.uint8)
    colour[28:33, 58:63] = 255, 0, 0
    view = VideoView(mirrored=mirrored, cover=cover)
    view.resize(300, 400)
    view.show_frame(Frame.photograph(colour))
    point, painted = view.to_widget(np.array([[60, 30]]))[0].toPoint(), view.grab().toImage()
    dispose(view)
    assert painted.pixelColor(point).name() == "#ff0000"
    assert (point.x() > 150) == mirrored
