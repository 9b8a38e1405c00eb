"""The Expert Index and STAC by rule: the baseline of the trained classifiers, and some of their features."""

from emplot.causality.sentences import EventSentence
from emplot.model.causal import ExpertIndex, Stac


def index_by_rule(sentence: EventSentence) -> ExpertIndex:
    """The seven dimensions of the Expert Index, from the classes of the verb and a few other cues."""

    def any_of(*cues: str) -> bool:
        return not sentence.cues.isdisjoint(cues)

    mental, stative = any_of("class=wish", "class=plan", "class=think"), any_of("class=state", "class=feel")
    lasting = any_of("class=change", "class=transfer", "class=harm", "class=aid", "class=promise", "class=learn")
    static = (stative or any_of("class=wish", "class=think")) and not any_of("has=sudden")
    undergone = stative or any_of("passive", "class=change", "class=learn")
    ahead = static or any_of("class=promise", "class=plan", "class=order", "tense=future", "has=lasting")
    language = sentence.language
    bare_plurals = (f"subject={tag}+" for tag in language.labels.plural_noun_tags)
    impersonal = (f"subject={word}" for word in language.words.group("function-words", "generic-pronoun"))
    return ExpertIndex(
        genericity="generic" if any_of(*bare_plurals, *impersonal) else "specific",
        eventivity="mental" if mental else "stative" if stative else "dynamic",
        boundedness="habitual" if any_of("has=habit") else "static" if static else "episodic",
        initiativity="receive" if undergone else "initiate",
        time_start="past" if stative or any_of("tense=past_perfect", "has=before") else "current",
        time_end="future" if ahead else "current",
        impact="impactful" if lasting and not any_of("negated") else "resolved",
    )


def stac_by_rule(sentence: EventSentence) -> Stac:
    """The paper's labelling order: a pending deed, a performed one, a state that the story made, else a situation."""
    index = index_by_rule(sentence)
    modal = any(f"modal={verb}" in sentence.cues for verb in sentence.language.words.group("verbs", "obligation"))
    if modal or not sentence.cues.isdisjoint({"class=wish", "class=plan", "class=order"}):
        return "task"
    if index.eventivity == "dynamic" and index.initiativity == "initiate":
        return "action"
    return "situation" if index.time_start == "past" and "class=feel" not in sentence.cues else "consequence"
