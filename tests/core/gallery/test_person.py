import pytest

from core.errors import SidelongError
from core.gallery import NoSuchPersonError, checked_name
from tests.support.captures import enrol_noise


@pytest.mark.parametrize("name", ["<b>O'Neil</b>", "=1+1", "李雷", "山田\u3000太郎", "نیک\u200cبخت", "x" * 200])
def test_a_name_is_kept_as_typed(name):
    assert checked_name(f" {name}\r\n") == name


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        (" ", "empty"),
        ("\u200b \ufeff", "empty"),
        ("x" * 201, "at most 200"),
        ("a\x1b[2J", "001B"),
        ("a\u202eb", "202E"),
    ],
)
def test_what_is_no_name_is_refused(name, complaint):
    with pytest.raises(SidelongError, match=complaint):
        checked_name(name)


def test_a_person_is_found_by_id_ref_or_name_unless_that_is_ambiguous(local):
    zoe, first = enrol_noise(local, "Zoë"), enrol_noise(local, "Sam", ref="B7")
    second = enrol_noise(local, "Sam", ref="Kim")
    enrol_noise(local, "Kim")
    assert [local.find(who) for who in ("zoe\u0308", "b7", second.id)] == [zoe, first, second]
    for who in ("Sam", "Kim"):
        with pytest.raises(SidelongError, match=f"ambiguous.*{second.id}"):
            local.find(who)
    with pytest.raises(SidelongError, match=f"ref or id instead: 'B7', '{second.id}'"):  # the ref Kim is also a name
        local.find("Sam")
    for who in ("Zo", ""):
        with pytest.raises(NoSuchPersonError):
            local.find(who)
