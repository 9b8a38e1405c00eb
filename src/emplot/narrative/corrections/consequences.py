"""What follows from a correction nearby: the pronouns after a name that has moved, and the speakers beside them."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from emplot.model.story import Mention, Speech
from emplot.model.text import Span, index_at
from emplot.narrative.cast.antecedents import agreement_from_genders, find_anaphors
from emplot.narrative.cast.links import Linker, LinkingTask, most_probable
from emplot.narrative.cast.mention_features import extract_mention_features
from emplot.narrative.cast.pronouns import MIN_CERTAINTY, follow_links
from emplot.narrative.cast.resolution import current_clusters, link_with_trained_ranker
from emplot.narrative.corrections.draft import CastDraft
from emplot.narrative.mentions.table import NONE
from emplot.narrative.speakers import attribute_speakers
from emplot.narrative.speakers.turns import turns_of

_PRONOUN_REACH = 200  # Tokens after a corrected name or description in which pronouns may stand for it.
_SPEAKER_REACH = 1500  # Characters on either side of a corrected mention in which it may decide who speaks.


def resolve_pronouns_again(draft: CastDraft) -> None:
    """Resolve the pronouns after the changed mentions again, with all other mentions settled."""
    if not draft.changed_mentions:
        return
    moved = {mention.character for span in draft.changed_mentions if (mention := draft.mentions.get(span.start))}
    moved |= {span.character for span in draft.changed_mentions if isinstance(span, Mention)}
    for span, character, certainty in _resolve_nearby_pronouns(draft):
        before = _character_at(draft.mentions, span.start)
        if before == character or moved.isdisjoint((before, character)):
            continue
        draft.mentions.pop(span.start, None)
        if character:
            draft.mentions[span.start] = Mention(span.start, span.end, character, "pronoun", certainty)


def _resolve_nearby_pronouns(draft: CastDraft) -> list[tuple[Span, str | None, float]]:
    """Each pronoun within reach of a changed mention, whom it means now, and how surely."""
    document, keys = draft.document(), list(draft.characters)
    table, spans = document.mentions, [draft.span_of(phrase) for phrase in document.phrases]
    # The characters' clusters are numbered after the mentions, each of which may be a cluster of its own.
    numbers = {key: len(spans) + number for number, key in enumerate(keys)}
    settled = np.array([numbers.get(_character_at(draft.mentions, span.start) or "", NONE) for span in spans], np.intp)
    genders = {numbers[key]: character.gender for key, character in draft.characters.items()}
    agreement = agreement_from_genders(document, np.where(table.is_pronoun, NONE, settled), genders, set())
    changed = sorted(draft.parse.covering(span).start for span in draft.changed_mentions)
    starts = np.array([-_PRONOUN_REACH - 1, *changed])
    last_changed = starts[starts.searchsorted(table.first, "right") - 1]
    near = table.first - last_changed <= _PRONOUN_REACH
    asked = np.flatnonzero(near & table.is_pronoun & find_anaphors(document, agreement))
    if not len(asked):
        return []
    # Those who are in no character's cluster still compete for the pronouns.
    settled = np.where((settled == NONE) & table.is_nominal, np.arange(len(spans)), settled)
    settled[asked] = NONE
    beliefs = [{} if cluster == NONE else {cluster: 1.0} for cluster in settled.tolist()]
    blank = list(beliefs)
    for row in asked.tolist():
        blank[row] = {row: 0.0}
    linker = Linker(document, agreement, extract_mention_features(document, agreement))
    links = link_with_trained_ranker("pronouns-1", linker, LinkingTask(current_clusters(document, blank), asked))
    labels, certainty = most_probable(follow_links(links, beliefs)[0])
    found = []
    for row in asked.tolist():
        is_sure = labels[row] >= len(spans) and certainty[row] >= MIN_CERTAINTY
        character = keys[labels[row] - len(spans)] if is_sure else None
        found.append((spans[row], character, round(min(float(certainty[row]), 1.0), 2)))
    return found


def reattribute_speakers(draft: CastDraft, before: Mapping[int, Mention]) -> None:
    """Attribute speech again, and change a speaker only where the mentions changed since `before` make a difference."""
    old = {
        start: mention if key == mention.character else replace(mention, character=key)
        for start, mention in before.items()
        if (key := draft.current_id(mention.character))
    }
    starts = [start for start in old.keys() | draft.mentions.keys() if old.get(start) is not draft.mentions.get(start)]
    changed = sorted(start for start in starts if _character_at(old, start) != _character_at(draft.mentions, start))

    def is_near(span: Speech, reach: int) -> bool:
        return bisect_left(changed, span.start - reach) < bisect_right(changed, span.end + reach)

    direct = [span for span in draft.dialogue if span.kind == "direct" and is_near(span, 3 * _SPEAKER_REACH)]
    if not direct:
        return
    turns, genders = turns_of(draft.parse, direct), {key: x.gender for key, x in draft.characters.items()}

    def attributed(mentions: Mapping[int, Mention]) -> Sequence[Speech]:
        evidence = [
            mentions[start] for start in sorted(mentions) if not _follows_speaker(draft, mentions[start], direct)
        ]
        return attribute_speakers(draft.parse, direct, turns, genders, evidence, draft.tellings)

    for earlier, later in zip(attributed(old), attributed(draft.mentions), strict=True):
        if earlier.speaker != later.speaker and is_near(later, _SPEAKER_REACH):
            draft.set_speaker([later], later.speaker, later.speaker_certainty)


def _character_at(mentions: Mapping[int, Mention], start: int) -> str | None:
    return mentions[start].character if start in mentions else None


def _follows_speaker(draft: CastDraft, mention: Mention, direct: Sequence[Speech]) -> bool:
    """Whether it is an "I" or a "you" in speech, and so no evidence of who speaks."""
    phrase = None if index_at(mention.start, direct) is None else draft.phrase_at(mention)
    return phrase is not None and phrase.person != 3
