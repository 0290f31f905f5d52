"""IP cameras that the gallery keeps, sealed, under a name. A file or a command line then needs only the name."""

from dataclasses import asdict, dataclass, field
from itertools import count

from core.gallery import Gallery
from core.gallery.access import Permission, require
from sensors.ip.address import Address
from sensors.source import SourceError

SITE_RECORD = "cameras"
WORD = "camera"  # as in --source camera:NAME
MAX_NAME_CHARACTERS = 60


@dataclass(frozen=True)
class Connection:
    """One camera's address, password and trusted certificate."""

    address: str = field(repr=False)
    password: str = field(default="", repr=False)
    authority: str = ""  # from `read_authority`, in place of the system's authorities
    fingerprint: str = ""  # the SHA-256 of the one certificate to accept, whoever signed it


def saved_cameras(gallery: Gallery) -> dict[str, Connection]:
    """The saved cameras by name, from the gallery's copy in memory."""
    return {name: Connection(**record) for name, record in (gallery.site.get(SITE_RECORD) or {}).items()}


def saved_camera(gallery: Gallery, name: str) -> Connection:
    if (connection := saved_cameras(gallery).get(name)) is None:
        raise SourceError("No camera is saved under that name. `sidelong cameras` lists them.")
    return connection


def save_camera(gallery: Gallery, connection: Connection, name: str | None = None) -> str:
    """Save or replace a camera, and return its `--source` value. By default it is named after its host."""
    address = Address(connection.address)
    if connection.password and not address.takes_password:
        raise SourceError("Name the password's user in the address, as in rtsp://admin@HOST/PATH.")
    if (connection.authority or connection.fingerprint) and not address.is_encrypted:
        raise SourceError("Only an https:// or rtsps:// camera has a certificate.")
    name = name_for(gallery, address) if name is None else name.strip()
    if not 0 < len(name) <= MAX_NAME_CHARACTERS or not name.isprintable() or set(name) & set("/@"):
        raise SourceError(f"Give the camera a name of at most {MAX_NAME_CHARACTERS} characters, without / or @.")
    _change(gallery, name, connection, "save camera", f"{name}: {address}")
    return f"{WORD}:{name}"


def remove_camera(gallery: Gallery, name: str) -> None:
    saved_camera(gallery, name)  # raises if there is none
    _change(gallery, name, None, "remove camera", name)


def name_for(gallery: Gallery, address: Address) -> str:
    """The name under which this channel is saved, or else a free one made from its host."""
    cameras = saved_cameras(gallery)
    for name, connection in cameras.items():
        other = Address(connection.address)
        if (str(other), other.channel) == (str(address), address.channel):
            return name
    host = address.host[: MAX_NAME_CHARACTERS - 5]
    return next(name for number in count(1) if (name := host if number == 1 else f"{host}-{number}") not in cameras)


def _change(gallery: Gallery, name: str, connection: Connection | None, action: str, detail: str) -> None:
    def changed(stored: dict[str, object] | None) -> dict[str, object]:
        others = {other: record for other, record in (stored or {}).items() if other != name}
        return others if connection is None else others | {name: asdict(connection)}

    require(Permission.SETTINGS)
    gallery.site.update(SITE_RECORD, changed, audit=(action, detail))
