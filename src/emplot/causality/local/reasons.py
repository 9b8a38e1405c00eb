"""Saying on what evidence the local engine made a link, or took it out."""

from emplot.causality.engine import Chain
from emplot.causality.local.counterfactual import Alternatives
from emplot.causality.local.link_features import LinkFeatures
from emplot.causality.phrases import stock_phrase

STRONG_ALTERNATIVE = 0.2  # A weaker alternative is not worth naming as the reason for pruning.


def reason_for(features: LinkFeatures, cause: int, effect: int) -> str:
    """Words of the text that speak for the link, or nothing."""
    if word := features.connective(cause, effect):
        return stock_phrase(features.chain.language, "stated", word=word)
    thing = features.shared_thing(cause, effect)
    return stock_phrase(features.chain.language, "thing", word=thing) if thing else ""


def reason_against(chain: Chain, alternatives: Alternatives) -> str:
    """Why a link was pruned: the effect follows by way of another event, has another cause, or the link is weak."""
    least_strength = max(STRONG_ALTERNATIVE, alternatives.instead_strength)
    if alternatives.through is not None and alternatives.through_strength >= least_strength:
        return stock_phrase(chain.language, "through", event=chain.events[alternatives.through].text)
    if alternatives.instead is not None and alternatives.instead_strength >= STRONG_ALTERNATIVE:
        return stock_phrase(chain.language, "replaced", event=chain.events[alternatives.instead].text)
    return stock_phrase(chain.language, "weak")
