from unittest.mock import Mock

import pytest

from core.runtime import home
from core.runtime.cache import cached
from core.runtime.parallel import in_parallel


def test_a_result_is_made_again_only_when_a_file_or_a_setting_changes(tmp_path):
    (source := tmp_path / "source").write_bytes(b"one")
    make = Mock(side_effect=[b"first", b"second", b"third"])
    assert [cached("entry", [source, "a"], make) for _ in range(2)] == [b"first"] * 2
    source.write_bytes(b"two")
    assert [cached("entry", [source, setting], make) for setting in "aab"] == [b"second", b"second", b"third"]
    assert [path.name for path in home.cache_folder().iterdir()] == ["entry"]


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:20], lambda b: b[:-1], lambda b: b[:-1] + b"?"])
def test_a_damaged_entry_is_replaced(damage):
    cached("entry", [], lambda: b"content")
    path = home.cache_folder() / "entry"
    path.write_bytes(damage(path.read_bytes()))
    assert cached("entry", [], lambda: b"content") == cached("entry", [], pytest.fail) == b"content"


def test_a_folder_that_cannot_be_written_costs_only_time():
    home.cache_folder().touch()  # Unlike a folder's mode, a file in the way stops root too.
    assert cached("entry", [], lambda: b"content") == b"content"


def test_two_versions_that_share_an_entry_each_get_their_own_result():
    versions = "ab" * 20
    results = in_parallel(lambda each: cached("entry", [each], lambda: each.encode() * 100_000), versions)
    assert [set(result) for result in results] == [{ord(each)} for each in versions]
