"""The Expert Index and STAC class of event sentences."""

from collections.abc import Sequence

from emplot.causality.rules import index_by_rule, stac_by_rule
from emplot.causality.sentences import EventSentence
from emplot.model.causal import ExpertIndex, Stac


def classify(sentences: Sequence[EventSentence]) -> list[tuple[Stac, ExpertIndex]]:
    return [(stac_by_rule(sentence), index_by_rule(sentence)) for sentence in sentences]
