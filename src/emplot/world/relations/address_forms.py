"""Forms of address: whether one character calls another Mr. Gray, Gray or Tom, and who is named with whom."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from emplot.language.mention_candidate import MentionCandidate
from emplot.world.relations.lexicon import function_words
from emplot.world.relations.referents import Referents

FORMS = ("title", "surname", "first name")

# By the one, the other and the manner, how far through the book each use is, from 0 to 1. A manner is "calls by" or
# "names by" with one of `FORMS`, "calls dear", or "joined" for "Tom and Mary".
AddressForms = Mapping[tuple[str, str, str], Sequence[float]]


def find_address_forms(referents: Referents) -> AddressForms:
    """Where each character names or addresses each other one, and in which form."""
    tokens, found = referents.parse.tokens, defaultdict(list)
    for phrase in referents.phrases:
        if not (party := referents.at(phrase.head)):
            continue
        who, position = party[0], phrase.head / len(tokens)
        if phrase.role != "possessor" and (partner := referents.joined_before(phrase.head)) and partner[0] != who:
            found[partner[0], who, "joined"].append(position)
        voice = referents.voice_at(phrase.head) if phrase.kind == "name" and phrase.words else None
        if voice and voice[0] != who:
            form = _form_of(phrase, referents)
            found[voice[0], who, f"names by {form}"].append(position)
            if phrase.addressed:
                found[voice[0], who, f"calls by {form}"].append(position)
                if any(
                    x.lower in function_words(referents.language, "dear")
                    for x in tokens[max(phrase.first - 2, 0) : phrase.stop]
                ):
                    found[voice[0], who, "calls dear"].append(position)
    return dict(found)


def _form_of(phrase: MentionCandidate, referents: Referents) -> str:
    if phrase.titles:
        return "title"
    return (
        "first name"
        if len(phrase.words) == 1 and phrase.words[0] in referents.language.words.given_names
        else "surname"
    )
