"""`sidelong models`: fetch the model files, and tell whether they are whole."""

import sys

import click

from core.model_download import download_models
from core.model_files import Condition, model_fault, model_status, models_folder
from ui.commands.terminal import say, warn


@click.group()
def models() -> None:
    """Download or check the model files."""


@models.command()
def download() -> None:
    """Fetch the files that are missing or damaged from huggingface.co (11 MB)."""
    wanted_bytes = sum(file.size_bytes for file, _, condition in model_status() if condition is not Condition.READY)
    hidden = not (wanted_bytes and sys.stderr.isatty())
    with click.progressbar(length=wanted_bytes, label="Downloading", file=sys.stderr, hidden=hidden) as bar:
        download_models(progress=lambda done_bytes, _: bar.update(done_bytes - bar.pos))
    say(f"The model files are ready in {models_folder()}.")


@models.command()
def status() -> None:
    """Check each file against its hash. Exits 1 unless both are ready."""
    for file, path, condition in model_status():
        say(f"{file.purpose}, {file.licence}: {path}: {condition}")
    if fault := model_fault():
        warn(fault)
        raise SystemExit(1)
