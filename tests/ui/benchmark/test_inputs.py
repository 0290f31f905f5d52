import inspect
from contextlib import ExitStack
from pathlib import Path

import pytest

from core.recognition.recogniser import Recogniser
from sensors.files import read_frame, read_manifest
from tests.support.commands import run
from ui.benchmark import population
from ui.benchmark.features import FEATURES, PLACEHOLDER, command_line
from ui.benchmark.inputs import Inputs


@pytest.fixture
def inputs(tmp_path):
    with ExitStack() as stack:
        yield Inputs(2, tmp_path, stack)


@pytest.mark.parametrize("row", [row for row in FEATURES if isinstance(row.work, str)], ids=lambda row: row.name)
def test_a_row_names_only_inputs_and_options_that_exist(row):
    words = row.work.split()
    for method, options, _ in (found.groups() for word in words if (found := PLACEHOLDER.fullmatch(word))):
        keys = {option.partition("=")[0] for option in options.split(",") if option}
        assert keys <= inspect.signature(getattr(Inputs, method)).parameters.keys()
    assert "Usage" in run(*words, "--help").stdout


def test_placeholders_become_files_of_the_size_asked_for(inputs):
    command, sheet, out, *files = command_line("x {sheet} {out}.png {files:height=960}", inputs)
    assert (command, Path(out).suffix, Path(out).exists()) == ("x", ".png", False)
    assert [row.file.is_file() for row in read_manifest(Path(sheet)).rows] == [True, True]
    assert [read_frame(Path(file)).colour.shape for file in files] == [(960, 1280, 3)] * 2


def test_a_generated_gallery_needs_no_rebuilding(inputs, monkeypatch):
    monkeypatch.setattr(population, "MODELS_FOR_GENERATED", 1)
    inputs.crowd(people="9")
    recogniser, built = Recogniser(inputs.gallery), []
    recogniser.refresh(lambda *progress: built.append(progress))
    assert (recogniser.status.people, built) == (9, [])
