"""Saying on what evidence the local engine made a link, or took it out."""

from emplot.causality.engine import Chain
from emplot.causality.local.evidence import Evidence
from emplot.causality.local.necessity import Alternatives
from emplot.causality.phrases import phrase

TELLING_ALTERNATIVE = 0.2  # A weaker alternative is not worth naming as the reason for pruning.


def reason_for(evidence: Evidence, cause: int, effect: int) -> str:
    """The plainest evidence that there is. It names what was seen, and claims no understanding beyond that."""
    chain = evidence.chain
    first, second, thing = chain.events[cause], chain.events[effect], evidence.shared_thing(cause, effect)
    if word := evidence.connective(cause, effect):
        return phrase(chain.language, "stated", word=word)
    if thing:
        kind = {"task": "goal-thing", "situation": "setting-thing"}.get(first.stac, "thing")
        return phrase(chain.language, kind, word=thing)
    if first.stac == "task":
        return phrase(chain.language, "goal")
    if first.stac == "situation":
        return phrase(chain.language, "setting")
    if second.stac == "consequence":
        return phrase(chain.language, "outcome")
    name, near = _agent(chain, effect), 0 < effect - cause <= 2
    if name and first.agent == second.agent:
        return phrase(chain.language, "pursuit", name=name)
    if name and near:
        return phrase(chain.language, "response", name=name)
    return phrase(chain.language, "next" if effect - cause == 1 else "meaning")


def reason_against(chain: Chain, left: Alternatives) -> str:
    if left.through is not None and left.through_strength >= max(TELLING_ALTERNATIVE, left.instead_strength):
        return phrase(chain.language, "through", event=chain.events[left.through].text)
    if left.instead is not None and left.instead_strength >= TELLING_ALTERNATIVE:
        return phrase(chain.language, "replaced", event=chain.events[left.instead].text)
    return phrase(chain.language, "weak")


def _agent(chain: Chain, place: int) -> str | None:
    cast = chain.story.characters if chain.story else ()
    name = next((character.name for character in cast if character.id == chain.events[place].agent), None)
    return name[0].upper() + name[1:] if name else None
