import pytest

from tests.core.attendance.conftest import ada, gallery
from tests.support.attending import Clock

__all__ = ["ada", "gallery"]


@pytest.fixture
def clock(monkeypatch):
    return Clock(monkeypatch)
