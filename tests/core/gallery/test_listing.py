from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st

from core.gallery import Consent, Person, clock
from core.gallery.listing import Listing
from core.gallery.matchable import Matchable
from core.settings import Settings

NAMES = "Ada", "ADA", "Bob"
changes = st.dictionaries(st.sampled_from("abcde"), st.none() | st.sampled_from(NAMES))
steps = st.lists(st.tuples(changes, st.booleans(), st.booleans()), max_size=12)


@given(steps)
def test_a_follower_who_polls_now_and_then_ends_up_with_everyone_as_they_are(steps):
    roster = Listing()
    roster.clock = clock
    matchable, truth, followed = Matchable(roster), {}, {}
    consent, start = Consent.given(Settings()), clock.now()
    for number, (names, polls, roster.too_old) in enumerate(steps):
        at = start + timedelta(seconds=number)
        made = {key: name and Person(key, name, None, consent, at, ("c",)) for key, name in names.items()}
        earlier = roster.people
        roster.change(made)
        assert earlier == truth
        truth = {key: person for key, person in (truth | made).items() if person}
        assert roster.people == truth
        assert {person.id for person in roster.called("ada")} == {
            key for key, person in truth.items() if person.name != "Bob"
        }
        if polls:
            changed, removed = matchable.update()
            assert not any(followed.get(person.id) is person for person in changed)
            for key in removed:
                del followed[key]
            followed |= {person.id: person for person in changed}
            assert followed == ({} if roster.too_old else truth)


def test_the_name_of_someone_who_has_gone_is_not_kept():
    ada = Person("a", "Ada", None, Consent.given(Settings()), clock.now(), ("c",))
    listing = Listing()
    listing.change({"a": ada})
    assert listing.people == {"a": ada}
    listing.change({"a": None})
    assert "ada" not in repr(vars(listing)).casefold()
