"""Saying on what evidence the local engine made a link, or took it out."""

from emplot.causality.engine import Chain
from emplot.causality.local.counterfactual import Alternatives
from emplot.causality.local.link_features import LinkFeatures
from emplot.causality.phrases import stock_phrase

TELLING_ALTERNATIVE = 0.2  # A weaker alternative is not worth naming as the reason for pruning.


def reason_for(evidence: LinkFeatures, cause: int, effect: int) -> str:
    """Words of the text that speak for the link, or nothing."""
    if word := evidence.connective(cause, effect):
        return stock_phrase(evidence.chain.language, "stated", word=word)
    thing = evidence.shared_thing(cause, effect)
    return stock_phrase(evidence.chain.language, "thing", word=thing) if thing else ""


def reason_against(chain: Chain, left: Alternatives) -> str:
    """Why a link was pruned: the effect follows by way of another event, has another cause, or the link is weak."""
    if left.through is not None and left.through_strength >= max(TELLING_ALTERNATIVE, left.instead_strength):
        return stock_phrase(chain.language, "through", event=chain.events[left.through].text)
    if left.instead is not None and left.instead_strength >= TELLING_ALTERNATIVE:
        return stock_phrase(chain.language, "replaced", event=chain.events[left.instead].text)
    return stock_phrase(chain.language, "weak")
