"""What the columns of a list of people mean, going by their headings."""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache

from core.gallery.search import folded


class Meaning(StrEnum):
    UNUSED = "unused"
    NAME = "name"
    FIRST_NAME = "first-name"
    LAST_NAME = "last-name"
    REF = "ref"
    BADGE = "badge"
    PHOTO = "photo"
    GROUPS = "groups"
    UNTIL = "until"
    SUSPENDED = "suspended"
    CONSENT = "consent"


NAMES = frozenset({Meaning.NAME, Meaning.FIRST_NAME, Meaning.LAST_NAME})
REPEATABLE = frozenset({Meaning.UNUSED, Meaning.PHOTO, Meaning.GROUPS, Meaning.SUSPENDED, Meaning.CONSENT})

_PERSON = "(member|staff|emp|employee|student|customer|client|person)"
_WHO = f"({_PERSON}|membership|personnel|user|payroll)"
_NUMBER = "(no|nr|num|number|id|code|ref)"
_REF = f"ref(s|erences?)?{_NUMBER}?"
_PHOTO = "(photo|photograph|picture|pic|image|portrait|headshot|foto|bild)s?"
_FACE = "(face|facial|facerecognition|facialrecognition|faceid|biometrics?)?"
DECLINED = (
    f"{_FACE}(tickto|tickif)?(opt(ed)?out|declined|noconsent|notconsented|(consent)?(declined|refused|withdrawn))"
    f"((of|from)?{_FACE})"
)
REMARK = re.compile(r"\((.*?)\)")
SOMEONE_ELSE = re.compile(
    r"parent|guardian|mother|father|emergency|\bkin\b|spouse|partner|carer|manager|supervisor|sponsor|doctor"
    r"|notfall|eltern|urgence|emergencia"
)
# These hold the name only where no other column does: beside "First name", "Membership" is something else.
LOOSE_NAMES = [f"{_PERSON}|personnel|user", f"{_WHO}s?name"]
# Patterns of `bare` headings, the closest first. A bare "No." or "#" may only count the rows, so it is no ref.
HEADINGS = {
    Meaning.NAME: ["name", f"names|(full|display|{_PERSON}s?)name|nom|nombre|nomcomplet|nombrecompleto"],
    Meaning.FIRST_NAME: ["(first|given|fore|christian)names?|first|vorname|prenom"],
    Meaning.LAST_NAME: ["(last|family|sur)names?|last|nachname|familienname|nomdefamille|apellidos?"],
    Meaning.REF: [
        "ref",
        _REF,
        f"{_WHO}(id)?{_NUMBER}|(mitglieds?|personal)(nr|nummer)|matricule|n(o|umero)?(de)?(socio|membre|d?adherent)",
        f"id{_NUMBER}?",
        f"(badge|card|fob){_NUMBER}?",
    ],
    Meaning.BADGE: [f"(badge|fob|rfid|keyfob|accesscard){_NUMBER}?"],
    Meaning.PHOTO: ["file", rf"files|(file|{_PHOTO})(name|path|file|filename)|path|({_WHO}|profile)?{_PHOTO}\d*"],
    Meaning.GROUPS: [
        r"groups?\d*|teams?|departments?|dept|class|category|plan|member(ship)?type|gruppen?|groupes?|grupos?"
    ],
    Meaning.UNTIL: [
        "member(ship)?(until|ends?|expir(y|es|ation))(date|on)?|endofmembership",
        "(valid|paid|active)(until|to|thr(u|ough))|(contract)?(until|ends?|expir(y|es|ation))(date|on)?|leavingdate"
        "|gultigbis|datedefin|fechadefin",
    ],
    Meaning.SUSPENDED: [f"suspended|blocked|frozen|gesperrt|suspendu|suspendido|{_WHO}?status|(is)?active"],
    Meaning.CONSENT: [
        f"({_FACE}|gdpr|has)(consent(ed)?|opt(ed)?in)(form)?(given|signed|received|obtained|date)?"
        f"|consent(to|for){_FACE}|fac(e|ial)recognition|einwilligung|consentement|consentimiento"
        f"|{DECLINED}",
        "photoconsent",
    ],
}
# A manifest's other columns are about its pictures, so only Sidelong's own headings count there.
MANIFEST_HEADINGS = {
    Meaning.NAME: ["name"],
    Meaning.PHOTO: ["file"],
    Meaning.REF: ["ref", _REF],
    Meaning.GROUPS: ["groups"],
    Meaning.UNTIL: ["memberuntil"],
    Meaning.SUSPENDED: ["suspended"],
    Meaning.CONSENT: ["consent"],
}


@lru_cache(maxsize=1024)  # a column of statuses or groups repeats a few words
def squeezed(text: str) -> str:
    """The text without letter case, accents, spaces and punctuation."""
    return re.sub(r"[\W_]", "", re.sub(r"(?<=\w)\s*#", "no", folded(text[:200])))


def bare(heading: str) -> str:
    """A heading `squeezed`, and without a remark in brackets."""
    return squeezed(REMARK.sub("", heading[:200]))


def heads_a_manifest(header: Sequence[str]) -> bool:
    return {"name", "file"} <= set(map(bare, header))


def guess_meanings(header: Sequence[str], *, is_manifest: bool = False) -> list[Meaning]:
    """Gives each meaning to the column whose heading fits best. Equal headings both get it, and are refused later.

    A remark may make a column about something else, as in "Expiry (first aid)", so a plain heading comes first.
    """
    meanings, table = [Meaning.UNUSED] * len(header), MANIFEST_HEADINGS if is_manifest else HEADINGS
    remarks = [folded(" ".join(REMARK.findall(heading[:200]))) for heading in header]
    words = ["" if SOMEONE_ELSE.search(remark) else bare(each) for each, remark in zip(header, remarks, strict=True)]
    plain = ["" if remark else word for word, remark in zip(words, remarks, strict=True)]
    remarked = [word if remark else "" for word, remark in zip(words, remarks, strict=True)]
    turned = [word and squeezed(remark) + word for word, remark in zip(remarked, remarks, strict=True)]  # Name (first)
    # Here a remark makes no difference: "Staff ID (HR)" is a better ref than a plain "Badge".
    rounds = {Meaning.REF: [words], Meaning.GROUPS: [words], Meaning.SUSPENDED: [words]}
    for part in () if is_manifest else (Meaning.FIRST_NAME, Meaning.LAST_NAME):
        _assign(meanings, part, table[part], turned)
    for meaning, patterns in table.items():
        for candidates in rounds.get(meaning, [plain, remarked]):
            if meaning not in meanings or meaning is Meaning.CONSENT:
                _assign(meanings, meaning, patterns, candidates)
    loose = [place for pattern in LOOSE_NAMES for place, word in enumerate(words) if re.fullmatch(pattern, word)]
    if loose and NAMES.isdisjoint(meanings):
        meanings[loose[0]] = Meaning.NAME
    return meanings


def _assign(meanings: list[Meaning], meaning: Meaning, patterns: Sequence[str], words: Sequence[str]) -> None:
    """Gives the meaning to the unused columns whose `words` fit the first pattern that any fits."""
    for pattern in patterns:
        free = [place for place, each in enumerate(meanings) if each is Meaning.UNUSED]
        if places := [place for place in free if re.fullmatch(pattern, words[place])]:
            for place in places:
                if meaning in REPEATABLE or words[place] == words[places[0]]:
                    meanings[place] = meaning
            return
