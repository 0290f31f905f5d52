import shutil

import pytest

from core.errors import SidelongError
from core.gallery import open_gallery
from core.runtime.outputs import write_output
from tests.support.custody import files_under
from tests.support.platforms import is_private, link_or_skip


def test_own_files_are_never_written_by_any_route(home, tmp_path):
    with open_gallery() as own, open_gallery(tmp_path / "site.faces"):
        key, file = own.key_file, own._store.database.location.file
    shutil.copy(key, tmp_path)
    (tmp_path / "hard.csv").hardlink_to(file)
    before = files_under(home), files_under(tmp_path)
    names = ["site.faces", "site.faces-journal", key.name, "hard.csv"]
    names.append(f"sidelong-{key.stem}-00001-20260101T000000Z.sidelong")
    for path in [key, file, file.with_name("gallery.db-wal"), home / "state" / "new", *map(tmp_path.joinpath, names)]:
        with pytest.raises(SidelongError, match="belongs to Sidelong"):
            write_output(path, b"lost", replace=True)
    assert (files_under(home), files_under(tmp_path)) == before


def test_own_files_are_never_written_through_a_link(home, tmp_path):
    with open_gallery() as own:
        link_or_skip(tmp_path / "visits.csv", own.key_file)
    link_or_skip(tmp_path / "folder", home / "data")
    for name in "visits.csv", "folder/gallery.db":
        with pytest.raises(SidelongError, match="belongs to Sidelong"):
            write_output(tmp_path / name, b"lost", replace=True)


def test_an_earlier_result_is_replaced_only_when_asked(tmp_path):
    path = tmp_path / "new folder" / "visits.csv"
    for content in (b"", b"first"):
        write_output(path, content)
    with pytest.raises(SidelongError, match="left alone"):
        write_output(path, b"second")
    assert path.read_bytes() == b"first"
    write_output(path, b"second", replace=True)
    assert (path.read_bytes(), is_private(path)) == (b"second", True)
