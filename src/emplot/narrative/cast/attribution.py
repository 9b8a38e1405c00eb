"""Attribution of speech and narration to clusters, and with it the resolution of "I" and "you"."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from emplot.language.encoder import Vectors
from emplot.language.mention_candidate import LETTERS
from emplot.model.story import Gender, Mention, Speech, Telling, direct_speech
from emplot.narrative.cast.links import Belief, most_probable
from emplot.narrative.cast.pronouns import MIN_CERTAINTY
from emplot.narrative.mentions import Document, build_document
from emplot.narrative.mentions.table import NONE
from emplot.narrative.narration import speech_mask
from emplot.narrative.ranker import Indices, Mask
from emplot.narrative.speakers import attribute_speakers
from emplot.narrative.speakers.turns import Turn
from emplot.narrative.tellings.features import marked_tokens
from emplot.narrative.tellings.narrators import TellingSpan
from emplot.narrative.tellings.tales import find_tales

SECOND_PERSON = 0.3  # The share of the narration's subjects that are "you", in a story that is told to its hero.


@dataclass(frozen=True, slots=True)
class Attribution:
    """Who speaks and who narrates. The id of a speaker is the number of a cluster, as a string.

    Attributes:
        speech: All speech, with its speakers and addressees.
        nested: The same for the direct speech inside quoted tales.
        tellings: All tellings, quoted or not.
    """

    speech: Sequence[Speech]
    nested: Sequence[Speech]
    tellings: Sequence[TellingSpan]


def drop_narrated_speech(document: Document, narrations: Sequence[TellingSpan]) -> Document:
    """The document without the speech that has turned out to be narration.

    The speech tagger takes much of an unquoted tale or a second-person story for speech. Only their tagged turns are.
    """
    marked, parse = marked_tokens(document), document.parse
    narrated = [x.tokens for x in narrations if x.level > 1]
    if _is_second_person(document, ~marked[document.mentions.head]):
        narrated.append(range(len(parse.tokens)))
    told = set[int]()
    for turn in (turn for turn in document.outer_turns if not marked[turn.tokens.start]):
        around = [tokens for tokens in narrated if turn.tokens.start in tokens]
        # The tag in a tale's first sentence is that of the tale itself.
        if around and (turn.speech_tag is None or turn.tokens.start - around[0].start < 3):
            told.update(turn.indices)
    if not told:
        return document
    direct = direct_speech(document.speech)
    dropped = {direct[index] for index in told}
    speech = [span for span in document.speech if span not in dropped]
    narrating = speech_mask(parse, dropped, {"direct"})
    phrases = [replace(x, spoken=False, addressed=False) if narrating[x.head] else x for x in document.phrases]
    return build_document(parse, document.encoding, document.probes, speech, phrases)


def resolve_narrator_pronouns(
    document: Document, beliefs: Sequence[Belief], narrations: Sequence[TellingSpan]
) -> list[Belief]:
    """The beliefs, with the narration's "I" given to its teller, and the "you" of a second-person story to its hero."""
    table, resolved = document.mentions, list(beliefs)
    pronouns = np.flatnonzero(table.is_narrator)
    for telling in sorted(narrations, key=lambda x: x.level):
        start, stop = table.first[pronouns].searchsorted((telling.tokens.start, telling.tokens.stop))
        for mention in pronouns[start:stop].tolist():
            resolved[mention] = {} if telling.teller == NONE else {telling.teller: 1.0}
    if _is_second_person(document, table.depth == 0):
        heroes = np.flatnonzero((table.person == 2) & (table.depth == 0)).tolist()
        for mention in heroes:
            resolved[mention] = {heroes[0]: 1.0}
    return resolved


def _is_second_person(document: Document, narrated: Mask) -> bool:
    """Whether "you" is so often the subject among those mentions that it is the hero, and not the reader."""
    table = document.mentions
    things = np.array([x.agreement == "n" for x in document.phrases], np.bool_)
    subjects = table.is_subject & narrated & ~things
    you, me = ((subjects & (table.person == person)).sum() for person in (2, 1))
    return bool(you >= max(SECOND_PERSON * subjects.sum(), 3 * me, 3))


def attribute_speech(document: Document, beliefs: Sequence[Belief], narrations: Sequence[TellingSpan]) -> Attribution:
    """Find the speakers of the outer turns, from them the tellers of quoted tales, and then the speakers in those."""
    labels, certainty = most_probable(beliefs)
    genders = cluster_genders(document, labels)
    speech = attribute_speakers(
        document.parse,
        document.speech,
        document.outer_turns,
        genders,
        as_mentions(document, labels, certainty),
        as_tellings(document, narrations),
    )
    speakers = turn_speakers(document.outer_turns, direct_speech(speech))
    tales = find_tales(document, labels, speakers, narrations)
    nested = _attribute_nested(document, labels, certainty, tales) if document.nested else []
    tellings = sorted([*narrations, *tales], key=lambda x: (x.tokens.start, x.level))
    return Attribution(_spoken_by_tellers(document, speech, tales), nested, tellings)


def _attribute_nested(
    document: Document, labels: Indices, certainty: Vectors, tales: Sequence[TellingSpan]
) -> Sequence[Speech]:
    """The speakers inside the tales, from the mentions there. The "I" of a tale is its teller."""
    table, labels, certainty = document.mentions, labels.copy(), certainty.copy()
    inside = np.zeros(len(labels), np.bool_)
    for tale in tales:
        own = np.isin(table.turn, tale.turns)
        labels[own & (table.person == 1)], certainty[own & (table.person == 1)] = tale.teller, 1
        inside |= own | ((table.depth == 2) & (table.first >= tale.tokens.start) & (table.first < tale.tokens.stop))
    mentions = as_mentions(document, np.where(inside, labels, NONE), certainty)
    genders, spans = cluster_genders(document, labels), as_tellings(document, tales)
    return attribute_speakers(document.parse, document.nested, document.inner_turns, genders, mentions, spans)


def _spoken_by_tellers(document: Document, speech: Sequence[Speech], tales: Sequence[TellingSpan]) -> list[Speech]:
    """The words of a letter are its writer's, whoever reads them out."""
    direct = direct_speech(speech)
    tellers = {
        direct[index]: _id(tale.teller)
        for tale in tales
        for turn in tale.turns
        for index in document.outer_turns[turn].indices
    }
    changed = {span: teller for span, teller in tellers.items() if teller != span.speaker}
    return [Speech(span.start, span.end, "direct", changed[span]) if span in changed else span for span in speech]


def turn_speakers(turns: Sequence[Turn], direct: Sequence[Speech]) -> Indices:
    """The cluster of each turn's speaker."""
    return np.array([_cluster(direct[turn.indices[0]].speaker) for turn in turns], np.intp)


def attributed_turns(document: Document, attribution: Attribution) -> list[Speech]:
    """The first piece of each turn, outer and inner, which has the turn's speaker and addressee."""
    direct = direct_speech(attribution.speech)
    levels = ((document.outer_turns, direct), (document.inner_turns, attribution.nested))
    return [spans[turn.indices[0]] for turns, spans in levels for turn in turns]


def resolve_speech_pronouns(document: Document, beliefs: Sequence[Belief], attribution: Attribution) -> list[Belief]:
    """The beliefs, with "I" and "you" in speech given to its speaker and its addressee."""
    table, turns, resolved = document.mentions, attributed_turns(document, attribution), list(beliefs)
    mentions = np.flatnonzero((table.person != 3) & (table.turn != NONE))
    columns = (mentions, table.turn[mentions], table.person[mentions])
    for mention, index, person in zip(*(column.tolist() for column in columns), strict=True):
        turn = turns[index]
        who, certainty = (
            (turn.speaker, turn.speaker_certainty) if person == 1 else (turn.addressee, turn.addressee_certainty)
        )
        resolved[mention] = {} if who is None else {int(who): 1.0 if certainty is None else certainty}
    return resolved


def as_mentions(document: Document, labels: Indices, certainty: Vectors) -> list[Mention]:
    """The mentions that have a cluster and are certain enough, with the cluster's number as their character."""
    kept = np.flatnonzero((labels != NONE) & (certainty >= MIN_CERTAINTY) & ~document.mentions.is_predicate)
    return build_mentions(document, kept, map(str, labels[kept].tolist()), rounded(certainty[kept]))


def build_mentions(
    document: Document, indices: Indices, characters: Iterable[str], certainties: Iterable[float | None]
) -> list[Mention]:
    """A `Mention` for each of the indices, with its character and its certainty."""
    tokens, phrases = document.parse.tokens, map(document.phrases.__getitem__, indices.tolist())
    return [
        Mention(tokens[phrase.first].start, tokens[phrase.stop - 1].end, character, phrase.kind, certainty)
        for phrase, character, certainty in zip(phrases, characters, certainties, strict=True)
    ]


def rounded(certainty: Vectors) -> list[float]:
    """Certainties as `plot.json` gives them."""
    values: list[float] = certainty.astype(np.float64).clip(max=1).round(2).tolist()
    return values


def as_tellings(document: Document, tellings: Sequence[TellingSpan]) -> list[Telling]:
    """The tellings as spans of the text. Level 1 reaches from its first character to its last, with no gaps."""
    parse, spans = document.parse, []
    for telling in tellings:
        first, stop = telling.tokens.start, telling.tokens.stop
        if telling.level > 1:
            start, end = parse.tokens[first].start, parse.tokens[stop - 1].end
        else:
            start = parse.tokens[first].start if first else 0
            end = parse.tokens[stop].start if stop < len(parse.tokens) else len(parse.content)
        spans.append(Telling(start, end, telling.level, _id(telling.teller)))
    return spans


def cluster_genders(document: Document, labels: Indices) -> dict[str, Gender | None]:
    """The gender of most of each cluster's mentions, by the cluster's id."""
    listed = document.parse.language.words.given_names
    letters = np.array(
        [x.agreement if x.kind == "pronoun" else LETTERS[x.gender or listed.get(x.words[0])] for x in document.phrases],
        object,
    )
    clusters, rows = np.unique(labels, return_inverse=True)
    votes = np.bincount(rows, letters == "f") - np.bincount(rows, letters == "m")
    return {
        str(cluster): "female" if vote > 0 else "male" if vote else None
        for cluster, vote in zip(clusters.tolist(), votes.tolist(), strict=True)
        if cluster != NONE
    }


def _id(cluster: int) -> str | None:
    return None if cluster == NONE else str(cluster)


def _cluster(key: str | None) -> int:
    return NONE if key is None else int(key)
