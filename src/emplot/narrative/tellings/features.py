"""What each sentence says of who is telling it, and how readily the teller changes before it."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain

import numpy as np

from emplot.language.encoder import Vectors
from emplot.language.parse import Parse
from emplot.model.text import Text
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE, lookup
from emplot.narrative.ranker import Indices, Mask
from emplot.narrative.speech.marks import DOUBLE_MARKS, SINGLE_MARKS
from emplot.narrative.tellings import cues

ClusterScores = dict[int, dict[int, float]]  # A score by sentence, and then by cluster.

# Scores are rough log-odds, set by reading the training books.
# For a first-person teller: an "I" that acts in the narration's tense, any other "I", "me" or "my", and a sentence
# without. A narrator may go pages without one, but a letter or tale in a third-person book is full of them.
ACTING_I, OTHER_I, MOST_FOR_I, WITHOUT_I, WITHOUT_I_IN_INSET = 2.0, 0.6, 2.5, -0.12, -0.7
# Where the tagger takes words for speech, though they have no marks: the share of that which counts in an inset,
# and a tag such as "sagte er".
UNMARKED_SPEECH, BARE_TAG = 0.5, -1.5
# For one person as the teller: being called in a turn beside the teller's own, being called where the narration does
# not name them, and "I am ...". Against: being named in the narration, and being called by the teller.
ANSWERS, CALLED, OWN_NAME, NARRATED, CALLED_BY_TELLER = 2.0, 0.8, 3.0, -1.5, -2.0
# What a change of teller costs.
IN_PARAGRAPH, AT_PARAGRAPH, AT_CHAPTER, ANNOUNCED, AFTER_ANNOUNCING = 14.0, 10.0, 7.0, 2.5, 40.0

_UNNAMED_FOR, _PASSAGE = 1200, 400  # Tokens.
_OPENS_DOCUMENT = frozenset({"document", "reading", "following"})
_APART = 2**32  # More than any book's tokens, so that a cluster and a token make one number to sort by.


@dataclass(frozen=True, slots=True)
class TellerFeatures:
    """What speaks for each teller, by sentence, as rough log-odds.

    `personal` speaks for any first-person narrator, and so does `acting`, but by the surest cue only. `inset` speaks
    for any teller of a letter or tale in a third-person book, and `own` for one cluster as that "I".
    `excused` takes back the scores against whoever a heading names as the author, who may well use their own name.
    `authors` has the last author whom a heading has named, or NONE, and `in_section` that no heading has come since.
    `costs` are those of a change of teller, and `introduced` says who is likelier to take over there. `own_pronouns`
    counts the "I", "me" and "my" outside marked speech.
    """

    personal: Vectors
    acting: Vectors
    inset: Vectors
    own: ClusterScores
    excused: ClusterScores
    authors: Indices
    in_section: Mask
    costs: Vectors
    introduced: ClusterScores
    own_pronouns: Indices
    headings: Mask


def marked_tokens(document: Document) -> Mask:
    """Which tokens lie in speech that marks, a dash or a label set off."""
    parse = document.parse
    marked = np.zeros(len(parse.tokens), np.bool_)
    for turn in document.outer_turns:
        edges = [parse.tokens[i].text for i in (turn.tokens.start, max(turn.tokens.start - 1, 0), turn.tokens[-1])]
        tag = (
            document.mentions.at[turn.speech_tag.subject]
            if turn.speech_tag and turn.speech_tag.subject is not None
            else NONE
        )
        labelled = tag != NONE and document.phrases[tag].labels
        if labelled or edges[0] == "--" or any(x in DOUBLE_MARKS + SINGLE_MARKS for x in edges):
            for piece in turn.pieces:
                marked[piece.start : piece.stop] = True
    return marked


def teller_features(text: Text, document: Document, labels: Indices) -> TellerFeatures:
    """Score each sentence for who tells it. `labels` has the cluster of each mention."""
    table, marked = document.mentions, marked_tokens(document)
    headings, costs, own, introduced = _announcements(text, document, labels, marked)
    in_narration = ~marked[table.head] & ~headings[table.sentence]
    authors = _sections(headings, own, costs)
    excused: ClusterScores = {}
    in_passage = defaultdict[tuple[int, int], float](float)
    for mention, score in _name_scores(document, labels, in_narration):
        sentence, cluster = int(table.sentence[mention]), int(labels[mention])
        if 0 < score <= ANSWERS:  # To shout a name three times says no more than to shout it once.
            passage = cluster, table.first[mention] // _PASSAGE
            score = min(score, ANSWERS - in_passage[passage])
            in_passage[passage] += score
        _add(own, sentence, cluster, score)
        if score < 0 and authors[sentence] == cluster:
            _add(excused, sentence, cluster, -score)
    first_person = in_narration & (table.person == 1)
    pronouns = np.bincount(table.sentence[first_person], minlength=len(headings))
    personal, acting, inset = (scores * ~headings for scores in _first_person_scores(document, marked, first_person))
    in_section = authors != NONE
    latest = authors[np.maximum.accumulate(np.arange(len(authors)) * in_section)]
    return TellerFeatures(
        personal, acting, inset, own, excused, latest, in_section, costs[:-1], introduced, pronouns, headings
    )


def _add(table: ClusterScores, sentence: int, cluster: int, score: float) -> None:
    scores = table.setdefault(sentence, {})
    scores[cluster] = scores.get(cluster, 0.0) + score


def _announcements(
    text: Text, document: Document, labels: Indices, marked: Mask
) -> tuple[Mask, Vectors, ClusterScores, ClusterScores]:
    """The `headings`, `costs`, `own` and `introduced` of the features, as the openings of paragraphs give them."""
    parse = document.parse
    headings = np.zeros(len(parse.sentences), np.bool_)
    costs = np.full(len(parse.sentences) + 1, IN_PARAGRAPH, np.float32)
    own: ClusterScores = {}
    introduced: ClusterScores = {}

    def cheapen(sentence: int, cost: float) -> None:
        costs[sentence] = min(costs[sentence], cost)

    for chapter in text.chapters:
        if tokens := parse.covering(chapter):
            cheapen(parse.tokens[tokens.start].sentence, AT_CHAPTER)
    for paragraph in parse.paragraphs:
        first, last = parse.tokens[paragraph.start].sentence, parse.tokens[paragraph[-1]].sentence
        cheapen(first, AT_PARAGRAPH)
        if marked[paragraph.start]:
            continue
        if cues.is_heading(document, paragraph):
            headings[first : last + 1] = True
            authors = cues.heading_authors(document, paragraph)
            announces = authors or "document" in cues.cues_in(parse, paragraph)
            cheapen(first, ANNOUNCED if announces else AT_CHAPTER)
            cheapen(last + 1, ANNOUNCED if cues.SIGNED in authors.values() else AT_CHAPTER)
            for mention, score in authors.items():
                _add(own, first, int(labels[mention]), score)
        elif (greeted := cues.greets(document, paragraph.start)) is not None:
            cheapen(first, AT_CHAPTER)
            _add(own, first, int(labels[greeted]), -cues.SIGNED)
        if not paragraph.start:
            continue
        after_colon = _follows_colon(parse, paragraph)
        if (introducer := _introducer(document, paragraph)) is not None:
            cheapen(first, ANNOUNCED if after_colon else AT_CHAPTER)
            introduced.setdefault(first, {})[int(labels[introducer])] = cues.INTRODUCED
        if after_colon and cues.cues_in(parse, cues.introduction(document, paragraph.start)) & _OPENS_DOCUMENT:
            cheapen(first, ANNOUNCED)
    return headings, costs, own, introduced


def _follows_colon(parse: Parse, paragraph: range) -> bool:
    return parse.tokens[paragraph.start - 1].text in (":", "--")


def _sections(headings: Mask, own: Mapping[int, Mapping[int, float]], costs: Vectors) -> Indices:
    """The author whom a heading names for each sentence, or NONE.

    It raises the `costs` right after such a heading, where the teller does not change.
    """
    authors = np.full(len(headings), NONE, np.intp)
    for sentence in sorted(own):
        for cluster in (cluster for cluster, score in own[sentence].items() if score >= cues.AUTHOR_IN_HEADING):
            first = sentence + int(np.argmin(headings[sentence:]))
            following = np.flatnonzero(costs[first + 1 :] <= AT_CHAPTER)
            authors[first : first + 1 + (following[0] if len(following) else len(headings))] = cluster
            if not any(own.get(x) for x in range(sentence + 1, first)):
                costs[sentence + 1 : first + 2] = AFTER_ANNOUNCING
    return authors


def _introducer(document: Document, paragraph: range) -> int | None:
    """Who is said to write or to tell what opens the paragraph: in the sentence before, or in a tag in its first."""
    parse = document.parse
    opening = parse.sentences[parse.tokens[paragraph.start].sentence]
    for mention in cues.narrators_in(document, opening):
        if parse.tokens[max(document.phrases[mention].first - 2, 0)].text == ",":
            return mention
    before = cues.introduction(document, paragraph.start)
    if not _follows_colon(parse, paragraph) and not cues.cues_in(parse, before) & {"following", "tale"}:
        return None
    writers = cues.writers_in(document, cues.introduction(document, paragraph.start, 2))
    return next(chain(writers, cues.narrators_in(document, before)), None)


def _first_person_scores(document: Document, marked: Mask, first_person: Mask) -> tuple[Vectors, Vectors, Vectors]:
    """The `personal`, `acting` and `inset` scores of each sentence."""
    parse, table = document.parse, document.mentions
    is_past = parse.language.is_past
    subjects = np.flatnonzero(table.is_subject & ~marked[table.head])
    past = np.zeros(len(table.head), np.bool_)
    for i in subjects.tolist():
        verb = parse.tokens[parse.tokens[table.head[i]].head]
        past[i] = is_past(verb) or any(is_past(x) for x in parse.children(verb) if x.pos == "AUX")
    narrated = subjects[table.depth[subjects] == 0]
    in_tense = past == (past[narrated].sum() * 2 >= len(narrated))
    scores = np.where(table.is_subject & in_tense, ACTING_I, OTHER_I) * first_person
    narrating = np.array([not marked[x.start : x.stop].any() for x in parse.sentences], np.bool_)
    sums = np.bincount(table.sentence, scores * (table.depth == 0), len(parse.sentences)).clip(max=MOST_FOR_I)
    personal = np.where(sums > 0, sums, WITHOUT_I * narrating)
    acts = np.zeros(len(parse.sentences), np.bool_)
    acts[table.sentence[(scores == ACTING_I) & (table.depth == 0)]] = True
    acting = np.where(acts, ACTING_I, personal.clip(max=0))
    # Speech without marks has many an "I" too, but seldom in the tense of the story, and often beside its tag.
    spoken = np.array([(table.turn_at[x.start : x.stop] != NONE).mean() > 0.5 for x in parse.sentences], np.bool_)
    tagged = np.zeros(len(parse.sentences), np.bool_)
    tagged[table.sentence[(table.tags != NONE) & (table.person == 3) & (table.depth == 0)]] = True
    discounted = scores * np.where(table.depth == 0, 1, UNMARKED_SPEECH)
    sums = np.bincount(table.sentence, discounted, len(parse.sentences)).clip(max=MOST_FOR_I)
    without_i = np.where(spoken, WITHOUT_I, WITHOUT_I_IN_INSET) * narrating
    inset = np.select([tagged & narrating, sums > 0], [BARE_TAG, sums], without_i)
    return personal.astype(np.float32), acting.astype(np.float32), inset.astype(np.float32)


def _name_scores(document: Document, labels: Indices, in_narration: Mask) -> list[tuple[int, float]]:
    """The names, as mentions, each with a score for or against its bearer's being the teller."""
    table, turns = document.mentions, document.turns
    voices = lookup(table.person, turns.voice)
    tags = lookup(table.person, turns.tag)
    own_name = (lookup(table.person, table.same_as) == 1) & ~table.is_possessor & ~table.is_vocative
    narrated = table.is_name & in_narration & (table.depth == 0)
    keys = np.sort((labels * _APART + table.first)[narrated])
    around_name = (keys.searchsorted(labels * _APART + table.first + x) for x in (-_UNNAMED_FOR, _UNNAMED_FOR))
    unnamed = np.equal(*around_name)
    # A call may be meant for the narrator only where the narrator is about.
    says_i = table.first[in_narration & (table.person == 1) & (table.depth == 0)]
    unnamed &= np.not_equal(*(says_i.searchsorted(table.first + x) for x in (-_UNNAMED_FOR, _UNNAMED_FOR)))
    scores = []
    for i in np.flatnonzero(table.is_name).tolist():
        turn = table.turn[i]
        if own_name[i] and (turn == NONE or voices[turn] == 1):
            scores.append((i, OWN_NAME))
        elif turn == NONE:
            scores.append((i, NARRATED * in_narration[i]))
        elif table.is_vocative[i] and table.depth[i] == 1:
            around = lookup(voices, np.array([turns.before[turn], turns.after[turn]]))
            answered = ANSWERS if 1 in around and lookup(tags, turns.after[turn]) != 3 else CALLED * unnamed[i]
            scores.append((i, CALLED_BY_TELLER if tags[turn] == 1 else answered * (voices[turn] != 1)))
        elif table.depth[i] == 1:
            # Who is called and talked of in one breath is not there to answer.
            also_called = lookup(labels, turns.vocative[turn]) == labels[i]
            scores.append((i, NARRATED / 2 if tags[turn] == 1 or also_called else 0.0))
    return scores
