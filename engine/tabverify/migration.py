"""Open the bundles of earlier releases. Their files are never altered."""

from collections.abc import Sequence

from tabverify.parse.encoding import FEATURES
from tabverify.parse.grammar import OPERATORS
from tabverify.runtime.bundle import Bundle, Member

# What a reasoner's weights were trained for. A bundle stores it with them.
INTERFACE = {"operators": list(OPERATORS), "features": FEATURES}
NOTE = "The bundle's reasoner was built for an earlier release, so the packaged reasoner ran in its place."


def migrated(bundle: Bundle) -> tuple[Sequence[Member], str]:
    """The members to run, and a note for results if one of them is not the bundle's own."""
    members, note = list(bundle.members), ""
    for at, member in enumerate(members):
        if member.kind == "reasoner" and member.options.get("interface") != INTERFACE:
            packaged = Bundle(None, member.device, member.threads).members
            members[at] = next(one for one in packaged if one.kind == "reasoner")
            members[at].name, note = member.name, NOTE
    return members, note
