"""Whether two names are one spelt in two ways."""

import re

from core.gallery.search import folded

BETWEEN_WORDS = re.compile(r"[\s,.\-\u2010–]+")
# Spellings that sound alike. Any other letter may make another person: Mario and Maria, Wei and Lei.
SOUND_ALIKE = [
    (re.compile(pattern), plain)
    for pattern, plain in [
        ("ph", "f"),
        ("(?<=[aeiout])h(?![aeiou])|(?<=t)h", ""),
        ("([aou])e(?=.)", r"\1"),
        ("c(?![ehiy])", "k"),
        ("y", "i"),
        (r"([a-z])\1", r"\1"),
    ]
]
MIN_LETTERS = 4  # shorter names differ by little else: Le and Lee, Li and Ly


def is_respelling(name: str, other: str) -> bool:
    """True if they differ only in case, accents, punctuation, spaces, word order or letters that sound alike."""
    words, others = (list(filter(None, BETWEEN_WORDS.split(folded(each)))) for each in (name, other))
    return "".join(words) == "".join(others) or sorted(map(_sound, words)) == sorted(map(_sound, others))


def _sound(word: str) -> str:
    for pattern, plain in SOUND_ALIKE if len(word) >= MIN_LETTERS else ():
        word = pattern.sub(plain, word)
    return word
