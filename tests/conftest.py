import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

collect_ignore = [] if sys.platform == "win32" else ["windows"]

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keeps every test out of the user's own folders, and without model files unless it asks for `models`."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("SIDELONG_HOME", str(folder))
    for name in "SSL_CERT_FILE", "SSL_CERT_DIR":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HF_ENDPOINT", "http://127.0.0.1:1")
    monkeypatch.setenv("SIDELONG_MODELS", str(tmp_path_factory.mktemp("no-models")))
    return folder


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the real data and model files in ../shared")
    return SHARED


@pytest.fixture
def models(shared, home, monkeypatch):
    monkeypatch.setenv("SIDELONG_MODELS", str(shared / "models"))
    return shared / "models"
