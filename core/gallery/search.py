"""Finding people by what an operator types: any words, in any order, with or without accents."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable

# Letters that Unicode does not take apart into a plain one and a mark, and apostrophes, which few people type.
PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | dict.fromkeys("'\u2018\u2019\u02bc")
)
WORD = re.compile(r"[^\s,]+")


def folded(text: str) -> str:
    """The text in lower case, without accents and apostrophes."""
    if not text.isascii():
        text = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    return text.casefold().translate(PLAIN_LETTERS)


def words_of(text: str) -> list[str]:
    return WORD.findall(folded(text))


def name_key(name: str) -> str:
    """A digest of the name, whatever its letter case, accents and order of words."""
    return hashlib.sha256(" ".join(sorted(words_of(name))).encode(errors="replace")).hexdigest()[:16]


def ref_key(ref: str) -> str:
    """The ref without what a spreadsheet's format adds or drops: separators and leading zeros."""
    return re.sub(r"(?<!\d)0+(?=\d)", "", re.sub(r"[\s./-]", "", ref.casefold()))


def matches(words: Iterable[str], folded_text: str) -> bool:
    return all(word in folded_text for word in words)
