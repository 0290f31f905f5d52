import pytest

from core.gallery import attempts, open_gallery, temporary_gallery
from core.gallery.archives import container as archive_file
from tests.support.custody import Calendar
from tests.support.postgresql import running_server


@pytest.fixture(scope="session")
def server():
    with running_server() as running:
        yield running


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request):
    return None if request.param == "sqlite" else request.getfixturevalue("server").emptied_database()


@pytest.fixture
def gallery(location):
    """On each engine in turn."""
    with open_gallery(location) as opened:
        yield opened


@pytest.fixture
def local():
    """On SQLite alone."""
    with open_gallery() as opened:
        yield opened


@pytest.fixture
def elsewhere():
    """Another machine's gallery, with a key of its own."""
    with temporary_gallery() as opened:
        yield opened


@pytest.fixture
def calendar(monkeypatch):
    return Calendar(monkeypatch)


@pytest.fixture
def quick_hashes(monkeypatch):
    monkeypatch.setattr(archive_file, "SCRYPT_COST", 16)
    monkeypatch.setattr(attempts, "SCRYPT_COST", 16)
