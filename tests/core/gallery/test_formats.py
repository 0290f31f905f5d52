"""What any release has stored must open whole. Never make a sample again to get these to pass."""

import json
import shutil
from pathlib import Path

import pytest

from core.gallery import import_archive, open_gallery
from core.gallery.storage import schema
from core.runtime.home import key_folder
from tests.support.sample_gallery import PASSPHRASE, PIN, TEMPLATE_KIND, contents

SAMPLES = [Path(__file__).parent / f"format-{version}" for version in range(1, schema.FORMAT_VERSION)]

pytestmark = pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)


def assert_whole(gallery, sample):
    found, expected = contents(gallery), json.loads((sample / "contents.json").read_bytes())
    assert expected.pop("settings").items() <= found.pop("settings").items()
    assert {key: found[key] for key in expected} == expected
    assert [gallery.thumbnail(person).shape for person in gallery.people() if person.has_face] == [(128, 128, 3)] * 2
    assert {"enrol", "erase", "change setting"} <= {entry.action for entry in gallery.audit()}
    assert [each.action for each in gallery._erasures.stored()].count("erase") == 1
    assert gallery.pin.unlock(PIN)


def test_the_sample_gallery_opens_whole(sample, tmp_path):
    key_folder().mkdir()
    shutil.copy(next(sample.glob("*.key")), key_folder())
    with open_gallery(shutil.copy(sample / "gallery.db", tmp_path)) as gallery:
        assert_whole(gallery, sample)
        ((_, template),) = gallery.templates.load(TEMPLATE_KIND, gallery.people())
        assert template["values"].tolist() == [[0, 1, 2], [3, 4, 5]]
        assert gallery.find("007").name == "Simulated Zoë"


def test_the_sample_archive_imports_whole(sample, local):
    assert import_archive(local, sample / "archive.sidelong", PASSPHRASE).problems == []
    assert_whole(local, sample)
