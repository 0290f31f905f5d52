"""The options that several commands share."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from core.matching.registry import METHODS
from core.settings import PRESETS

if TYPE_CHECKING:
    from core.gallery import Gallery

DAY = click.DateTime(["%Y-%m-%d"])
FILE = click.Path(dir_okay=False, path_type=Path)
_GALLERY_KEY = "sidelong.gallery"
_METHOD = click.Choice(list(METHODS), case_sensitive=False)


def _only_method(_context: click.Context, _option: click.Parameter, methods: tuple[str, ...]) -> str | None:
    if len(set(methods)) > 1:
        raise click.BadParameter("this command uses one method. `sidelong evaluate` and the inspector compare several.")
    return methods[0] if methods else None


def _remember_gallery(context: click.Context, _option: click.Parameter, location: str | None) -> None:
    if location is not None:
        context.meta[_GALLERY_KEY] = location


# Its value is kept in the context, not passed as an argument, so it may come before or after a command's name.
gallery_option = click.option(
    "--gallery",
    metavar="FILE|URL",
    callback=_remember_gallery,
    expose_value=False,
    help="Another gallery: a file, or postgresql://…",
)
method_option = click.option(
    "--method",
    type=_METHOD,
    multiple=True,  # only to notice a repeat, of which click would keep the last
    callback=_only_method,
    help="Default: the gallery's setting, or else fused with the model files and cov+lbp without.",
)
methods_option = partial(click.option, "--method", "methods", multiple=True, type=_METHOD)  # takes its own `help`
preset_option = click.option(
    "--preset", type=click.Choice(PRESETS, case_sensitive=False), help="paper runs a method with its paper's settings."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON lines.")
replace_option = click.option("--yes", is_flag=True, help="Replace an existing file without asking.")


class GalleryCommand(click.Command):
    """A command that takes `--gallery` after its own options."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        gallery_option(self)


class GalleryGroup(GalleryCommand, click.Group):
    """A group that takes `--gallery`, as do its commands."""

    command_class = GalleryCommand


def gallery_location() -> str | None:
    """The value of `--gallery`, if it was given."""
    return click.get_current_context().meta.get(_GALLERY_KEY)


def chosen_gallery(*, create: bool = False) -> "Gallery":
    """The gallery of the running command, which closes it when it ends. `create` is for commands that add people."""
    from core.gallery import Gallery, open_gallery

    context = click.get_current_context()
    return context.find_object(Gallery) or context.with_resource(open_gallery(gallery_location(), create=create))
