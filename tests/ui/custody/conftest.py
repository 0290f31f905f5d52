import pytest

from core.gallery import open_gallery


@pytest.fixture
def gallery():
    with open_gallery() as opened:
        yield opened


@pytest.fixture
def desk(gui, gallery):
    from ui.operator.assembly import open_desk

    with open_desk(gallery) as opened:
        opened.window.show()
        yield opened
