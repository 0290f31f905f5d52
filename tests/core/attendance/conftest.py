import pytest

from core.gallery import temporary_gallery
from tests.support.captures import enrol_noise


@pytest.fixture
def gallery():
    with temporary_gallery() as opened:
        yield opened


@pytest.fixture
def ada(gallery):
    return enrol_noise(gallery, "Ada", ref="A-1")
