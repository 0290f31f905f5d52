import os
import re
import socketserver
import threading

import huggingface_hub
import pytest

from core.errors import SidelongError
from core.models import download as model_download
from core.models.download import download_models
from core.models.files import model_paths, models_folder
from tests.support.hub import local_hub
from tests.support.serving import serving


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(model_download, "RETRY_AFTER_S", (0, 0))


@pytest.fixture
def hub(monkeypatch):
    with local_hub(monkeypatch) as hub:
        yield hub


def test_both_files_arrive_with_progress_that_reaches_the_total(hub):
    steps = []
    download_models(progress=lambda done, total: steps.append((done, total)))
    assert [path.read_bytes() for path in model_paths()] == list(hub.contents.values())
    assert re.fullmatch(r"/opencv/face_detection_yunet/resolve/[0-9a-f]{40}/face_\w+_int8bq.onnx", hub.requests[0])
    total = sum(map(len, hub.contents.values()))
    assert steps == sorted(steps)
    assert steps[-1] == (total, total)


def test_the_real_files_pass_their_hashes(shared, monkeypatch):
    with local_hub(monkeypatch, shared / "models"):
        download_models()
    assert model_paths()


def test_only_a_damaged_file_is_fetched_again(hub):
    download_models()
    model_paths().embedder.write_bytes(b"half")
    hub.requests.clear()
    download_models()
    assert model_paths()
    assert [request.split("/")[2] for request in hub.requests] == ["face_recognition_sface"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [(403, "answered 403"), (503, "answered 503"), ("cut", "out of reach"), ("silent", "in time"), ("stalls", "reach")],
)
def test_a_failing_hub_is_asked_three_times_at_most_and_leaves_nothing(hub, monkeypatch, fault, cause):
    monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "3600")
    if fault == "silent":
        monkeypatch.setattr(model_download, "ANSWER_WITHIN_S", 0.3)
    if fault == "stalls":
        monkeypatch.setattr(model_download, "NEXT_BYTES_WITHIN_S", 0.3)
    hub.fault = fault
    with pytest.raises(SidelongError, match=f"{cause}.*put it in"):
        download_models()
    assert len(hub.requests) <= (1 if fault == 403 else 3)
    assert not list(models_folder().iterdir())


def test_a_hub_that_is_down_is_out_of_reach(monkeypatch):
    with local_hub(monkeypatch):
        pass
    with pytest.raises(SidelongError, match="out of reach"):
        download_models()


@pytest.mark.parametrize("content", [b"<html>Sign in to this network</html>", b"x" * 5_000_000], ids=["page", "long"])
def test_other_content_is_thrown_away(hub, content):
    hub.contents = dict.fromkeys(hub.contents, content)
    with pytest.raises(SidelongError, match="wrong SHA-256"):
        download_models()
    assert not list(models_folder().iterdir())


def test_cancelling_ends_a_download_that_has_stalled(hub):
    hub.fault, cancel = "stalls", threading.Event()
    with pytest.raises(SidelongError, match="cancelled"):
        download_models(progress=lambda *_: cancel.set(), cancel=cancel)
    assert not list(models_folder().iterdir())


def test_a_folder_that_cannot_be_made_is_named(hub, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SIDELONG_MODELS", str(tmp_path / "file" / "models"))
    with pytest.raises(SidelongError, match=r"Cannot write .*SIDELONG_MODELS"):
        download_models()


@pytest.mark.parametrize("fault", [429, 503, "cut"])
def test_a_passing_fault_is_outlasted(hub, fault):
    hub.fault, hub.faulty_requests = fault, 2
    download_models()
    assert model_paths()


def test_each_redirect_has_its_own_time(hub, monkeypatch):
    download_models()
    model_paths().detector.unlink()
    monkeypatch.setattr(model_download, "ANSWER_WITHIN_S", 1.0)
    hub.redirects, hub.redirect_s = 8, 0.15
    download_models()
    assert model_paths()


def test_a_mirror_without_history_will_do(hub):
    hub.keeps_history = False
    download_models()
    assert model_paths()


@pytest.fixture
def use_proxy(hub, monkeypatch):
    def use(address):
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("all_proxy", address)
        huggingface_hub.close_session()

    yield use
    huggingface_hub.close_session()


def test_a_socks_proxy_is_used(hub, use_proxy):
    served = []

    class Socks5(socketserver.StreamRequestHandler):
        """Takes every connection to the local hub."""

        def handle(self):
            self.rfile.read(3)
            self.wfile.write(b"\5\0")
            served.append(self.rfile.read(10))
            self.wfile.write(b"\5\0\0\1" + bytes(6))
            hub.finish_request(self.request, self.client_address)

    with serving(socketserver.TCPServer(("127.0.0.1", 0), Socks5)) as proxy:
        use_proxy(f"socks5://127.0.0.1:{proxy.server_address[1]}")
        download_models()
    assert served
    assert model_paths()


def test_a_proxy_of_an_unknown_kind_is_explained(use_proxy):
    use_proxy("socks4://ada:hunter2@127.0.0.1:1")
    with pytest.raises(SidelongError, match="proxy's address must begin") as refusal:
        download_models()
    assert "hunter2" not in str(refusal.value)
