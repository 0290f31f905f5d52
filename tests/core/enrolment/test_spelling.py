import pytest

from core.enrolment.spelling import is_respelling
from core.gallery.search import ref_key


@pytest.mark.parametrize(
    "names",
    [
        "Ada Müller/Ada Mueller",
        "Ada Müller/MULLER, Ada",
        "Jon Smyth/John Smith",
        "Sara O'Neil/Sarah ONeill",
        "Mary-Ann Mc Donald/Mary Ann McDonald",
        "Stephan Catz/Stefan Katz",
    ],
)
def test_one_name_spelt_in_two_ways(names):
    assert is_respelling(*names.split("/"))


@pytest.mark.parametrize(
    "names",
    [
        "Mr John Smith/Mr Peter Jones",
        "Mr John Smith/Mrs John Smith",
        "Wang Wei/Wang Fang",
        "Wang Wei/Wang Lei",
        "Li Xiaoming/Li Xiaoping",
        "Mario Garcia/Maria Garcia",
        "Daniel Rosenberg/Daniela Rosenberg",
        "Daniel Rosenberg/Danielle Rosenberg",
        "Michael Rosenberg/Michelle Rosenberg",
        "Ada Byron/Ada Lovelace",
        "John Smith/John Smith Jr",
        "Anna Le/Anna Lee",
        "王伟/王芳",
        "राम शर्मा/रमा शर्मा",
    ],
)
def test_names_that_may_be_two_people(names):
    assert not is_respelling(*names.split("/"))


def test_refs_are_alike_without_their_formatting():
    keys = {"0007": "7", "012-345": "12345", "M-007": "m7", "0": "0", "100": "100", "10-05": "1005"}
    assert {ref: ref_key(ref) for ref in keys} == keys
