import pytest


@pytest.fixture
def camera(desk):
    from tests.support.window import SteeredCamera, frame_of

    steered = SteeredCamera(frame_of())
    desk.feed.play(steered)
    return steered
