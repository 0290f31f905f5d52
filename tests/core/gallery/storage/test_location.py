import traceback

import pytest

from core.errors import SidelongError
from core.gallery.storage.location import Location
from tests.support.platforms import needs_posix

SECRET = "hunter2"


@pytest.mark.parametrize(
    "address",
    [
        f"mysql://ada:{SECRET}@db.example/faces",
        f"postgresql:/ada:{SECRET}@db.example/faces",
        f"postgresql://ada:{SECRET}/faces",
        f"postgresql://ada:my@{SECRET}@db.example/faces",
        f"postgresql://db.example:5432/faces?user=ada@site&password={SECRET}",
        f"postgresql://db.example:5432/faces?password=my@{SECRET}",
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


@pytest.mark.parametrize(
    ("text", "cause"), [("", "is empty"), pytest.param("~no-such-account/faces.db", "home folder", marks=needs_posix)]
)
def test_what_names_no_place_is_not_taken_for_the_usual_gallery(text, cause):
    with pytest.raises(SidelongError, match=cause):
        Location.parse(text)
