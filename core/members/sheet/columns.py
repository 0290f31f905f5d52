"""What the columns of a list of people mean, going by their headings."""

import re
from collections.abc import Mapping, Sequence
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
# Every column that fits one of these is taken.
REPEATABLE = frozenset({Meaning.PHOTO, Meaning.GROUPS, Meaning.CONSENT, Meaning.SUSPENDED, Meaning.UNUSED})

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
ANSWERS = re.compile(r"\b(y(es)? ?/ ?no?|1 ?/ ?0|1 ?= ?yes|true ?/ ?false)\b")
SOMEONE_ELSE = re.compile(
    r"(?<!by )\b((grand|step)?(parent|mother|father)|guardian|emergency|kin|spouse|partner|carer|manager|supervisor"
    r"|sponsor|doctor|notfall\w*|eltern|urgence|emergencia)s?(?![a-z])"
)
ABOUT_ENTRY = re.compile(r"access|entry|door|member|employ|contract|account|\bhr\b|\bby\b")  # as a remark on a status
# A parent may consent and a manager may suspend, but every other column must be the member's own.
PERSONAL = frozenset(Meaning) - {Meaning.CONSENT, Meaning.SUSPENDED}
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


@lru_cache(maxsize=1024)  # a heading is read again for each row
def squeezed(text: str) -> str:
    """The text without letter case, accents, spaces and punctuation."""
    return re.sub(r"[\W_]", "", re.sub(r"(?<=\w)\s*#", "no", folded(text[:200])))


def bare(heading: str) -> str:
    """The heading as `squeezed` gives it, without any remark in brackets."""
    return squeezed(REMARK.sub("", heading[:200]))


def heads_a_manifest(header: Sequence[str]) -> bool:
    return {"name", "file"} <= set(map(bare, header))


def remark_in(text: str) -> str:
    """The text in brackets, in lower case. The "(s)" of a plural and "(Y/N)" are no remarks."""
    return ANSWERS.sub("", " ".join(each for each in REMARK.findall(folded(text[:200])) if each != "s"))


def guess_meanings(header: Sequence[str], *, is_manifest: bool = False) -> list[Meaning]:
    """Gives each meaning to the column whose heading fits best. Equal headings both get it, and are refused later."""
    words, remarks, meanings = list(map(bare, header)), list(map(remark_in, header)), [Meaning.UNUSED] * len(header)
    for place, remark in enumerate(remarks):
        if words[place] == "name" and remark in ("first", "given", "last", "family"):
            words[place], remarks[place] = f"{remark}name", ""
    own = [place for place, remark in enumerate(remarks) if not SOMEONE_ELSE.search(remark)]
    for meaning, patterns in (MANIFEST_HEADINGS if is_manifest else HEADINGS).items():
        for pattern in patterns:
            free = [at for at in (own if meaning in PERSONAL else range(len(header))) if meanings[at] is Meaning.UNUSED]
            fitting = [place for place in free if re.fullmatch(pattern, words[place])]
            # A remark may make a column about something else, as in "Expiry (first aid)".
            plain = [place for place in fitting if not remarks[place]]
            if meaning not in REPEATABLE:
                best = plain or fitting
                fitting = [place for place in best if words[place] == words[best[0]]]
            for place in fitting:
                meanings[place] = meaning
            if plain or (fitting and meaning is not Meaning.CONSENT):  # "Consent (newsletter)" hides no other consent
                break
    for place in _other_statuses(
        {at: words[at] for at in range(len(header)) if meanings[at] is Meaning.SUSPENDED}, remarks
    ):
        meanings[place] = Meaning.UNUSED
    loose = [place for pattern in LOOSE_NAMES for place in own if re.fullmatch(pattern, words[place])]
    if loose and NAMES.isdisjoint(meanings):
        meanings[loose[0]] = Meaning.NAME
    return meanings


def _other_statuses(statuses: Mapping[int, str], remarks: Sequence[str]) -> list[int]:
    """The places of "Status (first aid)" beside a plain status, and of "Student status" beside the membership's."""
    has_plain = not all(remarks[place] for place in statuses)
    has_membership = any(word.startswith("member") for word in statuses.values())
    remarked = [place for place in statuses if remarks[place] and not ABOUT_ENTRY.search(remarks[place])]
    return [
        place
        for place, word in statuses.items()
        if (has_plain and place in remarked and word.endswith(("active", "status")))
        or (has_membership and word in ("studentstatus", "userstatus"))
    ]
