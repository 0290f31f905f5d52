"""Numbers as a spreadsheet shows them, since a ref's leading zeros and dashes may be only in its format."""

import re
from functools import lru_cache

MAX_EXACT = 10**15  # spreadsheets keep 15 digits
# A quoted text, an escaped character, a [colour or locale], padding, or any one character.
FORMAT_TOKEN = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|[_*].|.')
DIGITS = ("0", "#", "?")


def shown_number(number: float, number_format: str = "") -> str:
    """Formats a number as its cell shows it, but without decimals and separators: 1,040.00 is the ref 1040."""
    if abs(number) >= MAX_EXACT:
        return f"{number:.14E}"
    if number != int(number):
        return str(number)
    digits, tokens = str(int(number)), _whole_number_tokens(number_format)
    places = [place for place, token in enumerate(tokens) if token in DIGITS]
    if number < 0 or not places:
        return digits
    shown = [token.strip('"').removeprefix("\\") for token in tokens]
    for place in reversed(places):
        count = len(digits) if place == places[0] else 1
        shown[place], digits = digits[-count:] or "0" * (tokens[place] == "0"), digits[:-count]
    return "".join(shown)


@lru_cache(maxsize=256)
def _whole_number_tokens(number_format: str) -> list[str]:
    """The format's section for positive numbers, or nothing if it does more than place digits and text."""
    tokens = FORMAT_TOKEN.findall(number_format.replace("General", "#"))
    tokens = tokens[: tokens.index(";")] if ";" in tokens else tokens
    if any(token in ",%E/" or token.startswith(("[<", "[>", "[=")) for token in tokens):
        return []
    tokens = tokens[: tokens.index(".")] if "." in tokens else tokens
    return [token for token in tokens if token[0] not in "[_*"]
