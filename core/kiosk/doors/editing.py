"""A manager's changes to the doors, for the window and the commands alike. Each is audited."""

from collections.abc import Callable
from datetime import date, timedelta
from itertools import groupby

import msgspec
from msgspec.structs import replace

from core.errors import SidelongError
from core.gallery import Gallery, checked_name
from core.gallery.access import Permission, require
from core.gallery.logs import kiosk_name
from core.gallery.person import checked_groups
from core.kiosk.delivery.destinations import DESTINATIONS, configured
from core.kiosk.delivery.message import as_id
from core.kiosk.doors.policy import DAMAGED, SITE_RECORD, Doors, doors_of, read_doors
from core.kiosk.doors.rules import Rule
from core.kiosk.health.kiosks import kiosk_states

MAX_CLOSED_DAYS = 366  # the longest closure; a longer one is likely a mistyped year
MAX_KIOSK_CHARACTERS = 64  # as a host name
LAST_RULE = "With no rule left, every member may enter at every kiosk, at any hour."
RENAMING = "Its MQTT topic and the name in its events change too, so change whatever follows them."


def add_rule(gallery: Gallery, rule: Rule) -> None:
    if not rule.days:
        raise SidelongError("Choose at least one day.")
    if rule.groups and not checked_groups(rule.groups):
        raise SidelongError("The group is empty. For every member, leave it out.")
    kiosk = rule.kiosk and _present_name(doors_of(gallery), checked_kiosk(rule.kiosk))
    rule = replace(rule, kiosk=kiosk, groups=checked_groups(rule.groups))
    words = "; ".join(rule.in_words)
    _change(gallery, "add door rule", words, lambda old: replace(old, rules=(*dict.fromkeys([*old.rules, rule]),)))
    gallery.offer_time_zone()


def remove_rule(gallery: Gallery, rule: Rule) -> None:
    def without(doors: Doors) -> Doors:
        return replace(doors, rules=tuple(each for each in doors.rules if each != rule))

    _change(gallery, "remove door rule", "; ".join(rule.in_words), without)


def set_closed(gallery: Gallery, first: date, last: date, *, closed: bool) -> None:
    """Closes the site from one day to another, both included, or opens it again."""
    if last < first or (closed and (last - first).days >= MAX_CLOSED_DAYS):
        raise SidelongError(f"The last day must be the first or a later one, within {MAX_CLOSED_DAYS} days.")

    def change(doors: Doors) -> Doors:
        others = [day for day in doors.closed_days if not first <= day <= last]
        chosen = [first + timedelta(step) for step in range((last - first).days + 1)] if closed else []
        return replace(doors, closed_days=tuple(sorted(others + chosen)))

    _change(gallery, "close days" if closed else "reopen days", f"{first} to {last}", change)


def set_accepted(gallery: Gallery, kiosk: str, proof: str, *, accepted: bool) -> None:
    """Lets a head turn or a badge admit at one kiosk, or no longer. Tell the manager its `RISKS` first."""
    kiosk = _present_name(doors_of(gallery), checked_kiosk(kiosk))

    def change(doors: Doors) -> Doors:
        others = [each for each in doors.accepted if (each[0].casefold(), each[1]) != (kiosk.casefold(), proof)]
        return replace(doors, accepted=(*others, *[(kiosk, proof)] * accepted))

    _change(gallery, "change door", f"{kiosk}: {proof} {'admits' if accepted else 'does not admit'}", change)


def rename_kiosk(gallery: Gallery, old: str, new: str) -> None:
    """Renames a kiosk, with its rules and history. If the name is in use, the two then share their rules."""
    old, new = doors_of(gallery).name_of(checked_kiosk(old)), checked_kiosk(new)

    def moved(name: str) -> str:
        return new if name.casefold() == old.casefold() else name

    def change(doors: Doors) -> Doors:
        if doors.name_of(new).casefold() not in (old.casefold(), new.casefold()):
            raise SidelongError(f"{new} is an earlier name of {doors.name_of(new)}. Choose another.")
        renamed = {started_as: moved(name) for started_as, name in doors.renamed.items()} | {old.casefold(): new}
        rules = tuple(replace(rule, kiosk=moved(rule.kiosk)) for rule in doors.rules)
        accepted = tuple((moved(name), proof) for name, proof in doors.accepted)
        return replace(doors, renamed=renamed, rules=rules, accepted=accepted)

    _change(gallery, "rename kiosk", f"{old} to {new}", change)


def joining_warning(gallery: Gallery, old: str, new: str) -> str:
    """Says that another kiosk has this name or its MQTT topic, or is empty. This queries the database."""
    doors, new = doors_of(gallery), checked_kiosk(new)
    taken = {name.casefold() for name in (*doors.renamed.values(), *(each.name for each in kiosk_states(gallery)))}
    taken.discard(doors.name_of(old).casefold())
    if new.casefold() not in taken:
        if as_id(new.casefold()) in map(as_id, taken):
            return f"Another kiosk differs from {new} only in punctuation. Over MQTT, each would open both doors."
        return ""
    return (
        f"Another kiosk is called {new}. The two would share their rules for good. Go on only if this one replaces it."
    )


def checked_kiosk(name: str) -> str:
    if len(name := checked_name(name, what="kiosk's name")) > MAX_KIOSK_CHARACTERS:
        raise SidelongError(f"A kiosk's name may have at most {MAX_KIOSK_CHARACTERS} characters.")
    return name


def known_kiosks(gallery: Gallery) -> list[str]:
    """Lists this kiosk, those that have run lately and those that the rules name. This queries the database."""
    doors = doors_of(gallery)
    named = [*(rule.kiosk for rule in doors.rules), *(name for name, _ in doors.accepted), *doors.renamed.values()]
    names = filter(None, [*named, doors.name_of(kiosk_name()), *(state.name for state in kiosk_states(gallery))])
    return sorted({name.casefold(): name for name in names}.values(), key=str.casefold)


def closed_spans(doors: Doors) -> list[tuple[date, date]]:
    """The first and last day of each closure that is not yet over."""
    runs = groupby(enumerate(doors.closed_days), lambda each: each[1].toordinal() - each[0])
    spans = ([day for _, day in run] for _, run in runs)
    return [(days[0], days[-1]) for days in spans if days[-1] >= date.today()]


def door_warnings(gallery: Gallery) -> list[str]:
    """Lists settings that shut people out, perhaps by mistake. This queries the database."""
    doors, people = doors_of(gallery), gallery.everyone.values()
    ran = [state.name for state in kiosk_states(gallery)]
    groups = {group.casefold() for each in people for group in each.membership.groups}
    warnings = [DAMAGED] * doors.is_damaged
    for kiosk in ran if doors.rules else ():
        if not any(rule.applies_at(kiosk) for rule in doors.rules):
            warnings.append(f"No rule applies at {kiosk}, so nobody may enter there.")
    for rule in doors.rules:
        warnings += [f"Nobody is in the group {group}." for group in rule.groups if group.casefold() not in groups]
    real = {"", *(name.casefold() for name in [*ran, doors.name_of(kiosk_name())])}
    named = [*(rule.kiosk for rule in doors.rules), *(name for name, _ in doors.accepted)]
    warnings += [f"No kiosk has run under the name {name}." for name in named if name.casefold() not in real]
    faceless = sum(each.may_enter and (each.expired or not each.has_face) for each in people)
    is_in_use = doors.rules or any(configured(gallery, name) for name in DESTINATIONS)
    if faceless and is_in_use and all(proof != "badge" for _, proof in doors.accepted):
        warnings.append(f"Members without a face: {faceless:,}. No door opens for them until a kiosk accepts badges.")
    return list(dict.fromkeys(warnings))


def _present_name(doors: Doors, kiosk: str) -> str:
    """Refuses an earlier name, as it may now be meant for another door. This machine's own always means its kiosk."""
    if (present := doors.name_of(kiosk)).casefold() != kiosk.casefold() and kiosk != kiosk_name():
        raise SidelongError(f"{kiosk} is an earlier name of {present}. Give that name, or another for a new kiosk.")
    return present


def _change(gallery: Gallery, action: str, detail: str, change: Callable[[Doors], Doors]) -> None:
    """Edits the stored doors, as a manager. Damaged rules go on admitting nobody until a rule is added."""
    require(Permission.DOORS)
    was_damaged = doors_of(gallery).is_damaged

    def changed(record: object) -> object:
        doors = change(read_doors(record))
        return msgspec.to_builtins(replace(doors, is_damaged=was_damaged and not doors.rules))

    gallery.site.update(SITE_RECORD, changed, audit=(action, detail))
