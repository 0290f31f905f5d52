import traceback

import pytest

from core.errors import SidelongError
from core.gallery.location import Location

SECRET = "hunter2"


@pytest.mark.parametrize(
    "address",
    [
        f"mysql://ada:{SECRET}@db.example/faces",
        f"postgresql:/ada:{SECRET}@db.example/faces",
        f"postgresql://ada:{SECRET}/faces",
        f"postgresql://ada:my@{SECRET}@db.example/faces",
        f"ada:{SECRET}@db.example/faces",
        f"host=db.example password={SECRET}",
    ],
)
def test_a_mistyped_address_is_refused_without_being_repeated(address):
    with pytest.raises(SidelongError, match="has the form") as refusal:
        Location.parse(address)
    assert SECRET not in "".join(traceback.format_exception(refusal.value))


@pytest.mark.parametrize(
    "address",
    [f"postgres://ada:{SECRET}@db.example:5433/faces", f"postgresql://ada@db.example:5433/faces?password={SECRET}"],
)
def test_an_address_is_shown_without_its_password(address):
    location = Location.parse(address)
    assert location.label == "postgresql://ada@db.example:5433/faces"
    assert SECRET not in repr(location) + location.without_password(f"bad password {SECRET}")
