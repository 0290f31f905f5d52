"""`sidelong cameras`: the IP cameras that the gallery keeps."""

from pathlib import Path

import click

from core.runtime.certificates import read_authority
from sensors.ip.address import PASSWORD_VARIABLE, Address
from sensors.ip.saved import WORD, Connection, remove_camera, save_camera, saved_cameras
from sensors.ip.tunnel import present_fingerprint
from ui.commands.console.options import GalleryGroup, chosen_gallery, json_option
from ui.commands.console.prompts import ask_secret
from ui.commands.console.terminal import say, say_json


@click.group(cls=GalleryGroup, invoke_without_command=True, subcommand_metavar="[COMMAND]")
@json_option
@click.pass_context
def cameras(context: click.Context, as_json: bool) -> None:
    """Keep IP cameras in the gallery, sealed, with their passwords.

    Without a command, lists them. Use one with --source camera:NAME.
    """
    if context.invoked_subcommand is not None:
        return
    for name, connection in sorted(saved_cameras(chosen_gallery()).items()):
        source, address = f"{WORD}:{name}", str(Address(connection.address))
        if as_json:
            say_json({"name": name, "source": source, "address": address})
        else:
            say(f"{source}  {address}")


@cameras.command()
@click.argument("name")
@click.argument("address")
@click.option(
    "--authority",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The certificate of the authority that signed the camera's. Default: the system's authorities.",
)
@click.option("--trust-certificate", is_flag=True, help="Accept the certificate that it shows now, and no other.")
def add(name: str, address: str, authority: Path | None, trust_certificate: bool) -> None:
    """Save a camera, or replace the one of that name. This is audited.

    Write the address as rtsp://USER@HOST/PATH, or with {password} wherever the password belongs. The password is asked
    for, or taken from SIDELONG_CAMERA_PASSWORD.
    """
    if authority and trust_certificate:
        raise click.UsageError("Give either --authority or --trust-certificate.")
    parsed, gallery = Address(address), chosen_gallery()
    fingerprint = present_fingerprint(parsed) if trust_certificate else ""
    trusted = read_authority(authority) if authority else ""
    refusal = f"Nothing was saved. Type the password, or set {PASSWORD_VARIABLE}."
    password = ask_secret("Password", PASSWORD_VARIABLE, otherwise=refusal) if parsed.takes_password else ""
    source = save_camera(gallery, Connection(parsed.text, password, trusted, fingerprint), name)
    if fingerprint:
        say(
            f"Its certificate's SHA-256 fingerprint is {fingerprint}. Compare it with the one in the camera's settings."
        )
    say(f"Saved {parsed}. Use it with --source {source}")


@cameras.command()
@click.argument("name")
def remove(name: str) -> None:
    """Forget a camera and its password."""
    remove_camera(chosen_gallery(), name.removeprefix(f"{WORD}:"))
    say("The camera is removed.")
