import pytest

from core.gallery import open_gallery


@pytest.fixture
def gallery(home):
    with open_gallery() as opened:
        yield opened


@pytest.fixture
def desk(gui, gallery):
    from ui.operator.assembly import open_desk

    with open_desk(gallery) as opened:
        opened.window.resize(1366, 768)
        opened.window.show()
        yield opened


@pytest.fixture
def camera(desk):
    from tests.support.window import SteeredCamera, frame_of

    steered = SteeredCamera(frame_of())
    desk.feed.play(steered)
    return steered
