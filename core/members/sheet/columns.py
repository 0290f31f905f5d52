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
REPEATABLE = frozenset({Meaning.UNUSED, Meaning.PHOTO, Meaning.GROUPS, Meaning.CONSENT})

_PERSON = "(member|staff|emp|employee|student|customer|client|person)"
_WHO = f"({_PERSON}|membership|personnel|user|payroll)"
_NUMBER = "(no|nr|num|number|id|code|ref)"
_REF = f"ref(s|erences?)?{_NUMBER}?"
_PHOTO = "(photo|photograph|picture|pic|image|portrait|headshot|foto|bild)s?"
_FACE = "(face|facial|facerecognition|facialrecognition|faceid|biometrics?)?"
_DECLINED = "opt(ed)?out|declined|noconsent|notconsented|consent(declined|refused|withdrawn)"
REMARK = re.compile(r"\((.*?)\)")
# A remark that says how to fill a column in, as opposed to what it is about.
HINT = re.compile(r"/|\d|yy|^(s|optional|required|if .*|in full|date|auto.*)$")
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
    Meaning.SUSPENDED: ["suspended|blocked|frozen|gesperrt|suspendu|suspendido", f"{_WHO}?status", "(is)?active"],
    Meaning.CONSENT: [
        f"({_FACE}|gdpr|has)(consent(ed)?|opt(ed)?in)(form)?(given|signed|received|obtained|date)?"
        f"|consent(to|for){_FACE}|fac(e|ial)recognition|einwilligung|consentement|consentimiento"
        f"|{_FACE}({_DECLINED})",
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
def bare(heading: str) -> str:
    """The text without letter case, accents, spaces, punctuation and a remark in brackets."""
    text = REMARK.sub("", folded(heading[:200]))
    return re.sub(r"[\W_]", "", re.sub(r"(?<=\w)\s*#", "no", text))


def heads_a_manifest(header: Sequence[str]) -> bool:
    return {"name", "file"} <= set(map(bare, header))


def asks_who_declined(heading: str) -> bool:
    """True for a heading such as "Opted out" or "Face recognition (opt out)", under which a yes is a refusal."""
    remarks = [remark for remark in REMARK.findall(heading) if "/" not in remark]  # not "(given/declined)"
    return any(re.fullmatch(f"{_FACE}({_DECLINED}|refused)", bare(part)) for part in (heading, *remarks))


def guess_meanings(header: Sequence[str], *, is_manifest: bool = False) -> list[Meaning]:
    """Gives each meaning to the column whose heading fits best. Equal headings both get it, and are refused later.

    A remark may make a column about something else, as in "Name (emergency contact)", so such a one comes last.
    """
    meanings = [Meaning.UNUSED] * len(header)
    table = MANIFEST_HEADINGS if is_manifest else HEADINGS
    words = [bare(heading) if _is_plain(heading) else "" for heading in header]
    remarked = ["" if _is_plain(heading) else heading for heading in header]
    _assign(meanings, words, table)
    _assign(meanings, [bare(" ".join([*REMARK.findall(each), each])) for each in remarked], table)  # "Name (first)"
    loose = [place for pattern in LOOSE_NAMES for place, word in enumerate(words) if re.fullmatch(pattern, word)]
    if loose and NAMES.isdisjoint(meanings):
        meanings[loose[0]] = Meaning.NAME
    # Many things expire, and no cell shows that its date is not the membership's.
    _assign(meanings, list(map(bare, remarked)), {each: table[each] for each in table if each is not Meaning.UNTIL})
    return meanings


def _is_plain(heading: str) -> bool:
    return all(HINT.search(remark.strip()) for remark in REMARK.findall(folded(heading[:200])))


def _assign(meanings: list[Meaning], words: Sequence[str], table: Mapping[Meaning, list[str]]) -> None:
    """Gives each meaning that is still open to the unused columns whose `words` fit its closest pattern."""
    for meaning in [each for each in table if each in REPEATABLE or each not in meanings]:
        for pattern in table[meaning]:
            free = [place for place, each in enumerate(meanings) if each is Meaning.UNUSED]
            if places := [place for place in free if re.fullmatch(pattern, words[place])]:
                for place in places:
                    if meaning in REPEATABLE or words[place] == words[places[0]]:
                        meanings[place] = meaning
                break
