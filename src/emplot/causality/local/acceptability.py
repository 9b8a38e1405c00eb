"""The features for acceptability: whether a worded event is true to the text, and clear without its page."""

from collections.abc import Sequence

import numpy as np

from emplot.causality.local.excerpts import count_words
from emplot.causality.local.flaws import find_flaws, is_reply_word
from emplot.causality.local.plot_words import plot_word_kind
from emplot.causality.local.quoting import quotation_marks
from emplot.causality.local.token_index import TokenIndex
from emplot.causality.local.wording import EventWording
from emplot.language.encoder import WIDTH, Vectors, unit
from emplot.model.text import Span, within
from emplot.narrative.mentions.table import NONE
from emplot.storage.features import Columns, dimension_names

MEAN_STATE_FEATURES = dimension_names("mean token state", WIDTH)

_EARLY = 4  # Tokens. A pronoun so early in an event can hardly have its antecedent in it.
_LOOK_BACK, _JUST_BEFORE = 1500, 100  # Characters.


def acceptability_features(
    token_index: TokenIndex, wordings: Sequence[EventWording], form: Columns, probe: Vectors
) -> Columns:
    """All the features: `form`, which `form_features` gave, and what `probe` makes of the `mean_states`."""
    return {"probe": mean_states(token_index, wordings) @ probe, **form}


def form_features(token_index: TokenIndex, wordings: Sequence[EventWording]) -> Columns:
    """The features of each wording that do not need a trained probe."""
    parts = _character_features, _word_features, _pronoun_features, _statement_features, find_flaws
    rows = [{name: value for part in parts for name, value in part(token_index, x).items()} for x in wordings]
    return {name: [row[name] for row in rows] for name in rows[0]}


def mean_states(token_index: TokenIndex, wordings: Sequence[EventWording]) -> Vectors:
    """The mean of the encoder's states over each wording, as a unit vector."""
    states = token_index.story.encoding.packed_states
    return unit(np.array([states[list(x.tokens)].mean(axis=0, dtype=np.float32) for x in wordings]))


def _character_features(token_index: TokenIndex, wording: EventWording) -> dict[str, float]:
    parse, said, telling = (
        token_index.story.parse,
        token_index.speech(wording.tokens[0]),
        token_index.telling(wording.tokens[0]),
    )
    persons = [parse.language.words.pronouns[parse.tokens[i].lower][0] for i in wording.open]
    words = [parse.tokens[i] for i in wording.tokens]
    mentions = [token_index.story.mentions[x] for x in set(token_index.mention_at[list(wording.tokens)]) - {NONE}]
    return {
        "quoted": wording.quoted,
        "spoken": wording.spoken,
        "in a tale": telling.level > 1,
        "has a voice": wording.voice is not None,
        "speaker's certainty": (said.speaker_certainty or 1) if said and wording.spoken and wording.voice else 1.1,
        "unknown I": wording.voice is None and any(parse.language.words.person_of(x.lower) == 1 for x in words),
        "open he or she": persons.count(3),
        "open you": persons.count(2),
        "pronouns named": len(wording.named),
        "least certainty": min((x.certainty or 1 for x in wording.named), default=1.1),
        "names": sum(x.kind == "name" for x in mentions),
        "descriptions": sum(x.kind == "description" for x in mentions),
        "thought": bool(token_index.relayed[list(wording.tokens)].any()),
        "holds speech": not wording.spoken and bool((token_index.said_at[list(wording.tokens)] != NONE).any()),
    }


def _pronoun_features(token_index: TokenIndex, wording: EventWording) -> dict[str, float]:
    """How plain it is whom the named pronouns mean: how lately the book has named them, and how many others since."""
    story, distances, rivals = token_index.story, [0], [0]
    for pronoun in wording.named:
        earlier = [
            x for x in within(Span(pronoun.start - _LOOK_BACK, pronoun.start), story.mentions) if x.kind != "pronoun"
        ]
        last = max((x.start for x in earlier if x.character == pronoun.character), default=pronoun.start - _LOOK_BACK)
        gender = token_index.cast[pronoun.character].gender
        since = {x.character for x in earlier if x.start > last - _JUST_BEFORE} - {pronoun.character}
        distances.append(pronoun.start - last)
        rivals.append(sum(token_index.cast[other].gender in (gender, None) for other in since))
    words = (story.parse.tokens[story.parse.covering(x).start].lower for x in wording.named)
    return {
        "since the name": max(distances),
        "rivals": max(rivals),
        "you named": any(story.parse.language.words.pronouns[word][0] == 2 for word in words),
    }


def _statement_features(token_index: TokenIndex, wording: EventWording) -> dict[str, float]:
    """Whether it says who did what, as opposed to answering, comparing or remarking."""
    parse, deictics = token_index.story.parse, token_index.story.parse.language.words.groups("deixis")
    words = [parse.tokens[i] for i in wording.tokens]
    clauses = within(parse.span(range(words[0].i, words[-1].i + 1)), token_index.story.clauses)
    main = next((x for x in clauses if x.role == "main" and x.tense and x.subjects), None)
    subject = parse.tokens[main.subjects[0]] if main else words[0]
    determined = [parse.tokens[x.head] for x in words if x.lower in deictics["pointer"] and x.pos == "DET"]
    return {
        "subject is a person": token_index.mention_at[subject.i] != NONE,
        "subject is a name": subject.pos == "PROPN",
        "subject is a pronoun": subject.pos == "PRON" and token_index.mention_at[subject.i] == NONE,
        "words before the subject": subject.i - words[0].i,
        "past": bool(main and main.tense in ("past", "past_perfect")),
        "asserted": bool(main and main.asserted),
        "negated": bool(main and main.negated),
        "copula": bool(main and main.complement is not None),
        "has an object": bool(main and main.patients),
        "bare auxiliary": any(parse.tokens[x.head].pos == "AUX" and x.complement is None for x in clauses),
        "happenings": sum(plot_word_kind(parse, x) is not None for x in words),
        "pointed at": sum(
            x.lemma.lower() not in deictics["time"] and token_index.mention_at[x.i] == NONE for x in determined
        ),
        "sequels": sum(x.lower in deictics["anaphoric"] for x in words),
        "replies": is_reply_word(parse.language, words[0]),
        "inner marks": len(quotation_marks(parse, wording.tokens)),
        "opens its paragraph": words[0].i - parse.paragraphs[words[0].paragraph].start < _EARLY,
    }


def _word_features(token_index: TokenIndex, wording: EventWording) -> dict[str, float]:
    parse, deictics = token_index.story.parse, token_index.story.parse.language.words.groups("deixis")
    words, sentence = (
        [parse.tokens[i] for i in wording.tokens],
        parse.sentences[parse.tokens[wording.tokens[0]].sentence],
    )
    clauses = within(parse.span(range(words[0].i, words[-1].i + 1)), token_index.story.clauses)
    first_noun = next((x.i for x in words if x.pos == "NOUN"), words[-1].i + 1)
    first_plural = next((x.i for x in words if x.pos in ("NOUN", "PROPN") and x.has("Number=Plur")), words[-1].i + 1)
    plurals = [
        x
        for x in words
        if x.lower in deictics["they"] or (x.pos == "PRON" and x.has("Number=Plur") and x.has("Person=3"))
    ]
    labels = parse.language.labels
    demonstratives = [x for x in words if x.lower in deictics["pointer"] and x.tag not in labels.existential_tags]
    things = [x for x in words if x.lower in deictics["it"] and x.pos == "PRON"]
    return {
        "words": count_words(parse, wording.tokens),
        "nouns": sum(x.pos == "NOUN" for x in words),
        "main clauses": sum(x.role == "main" and x.tense is not None and bool(x.subjects) for x in clauses),
        "cut before": count_words(parse, range(sentence.start, words[0].i)),
        "cut after": count_words(parse, range(words[-1].i + 1, sentence.stop)),
        "opens small": words[0].text.islower(),
        "opens with a connective": words[0].pos in ("CCONJ", "SCONJ"),
        "ends with a stop": words[-1].text in (".", "!"),
        "question": any(x.text == "?" for x in words),
        "dashes": sum(x.text in ("--", "...") for x in words),
        "paragraph's tokens": len(parse.paragraphs[words[0].paragraph]),
        "pointers": len(demonstratives),
        "early pointer": any(x.i - words[0].i < _EARLY for x in demonstratives),
        "pointing pronouns": sum(x.tag in labels.demonstrative_tags and x.pos != "DET" for x in words),
        "it": len(things),
        "it before any noun": sum(x.i < first_noun for x in things),
        "it as an object": sum(x.dep in labels.accusative_object for x in things),
        "they": len(plurals),
        "they before any plural": sum(x.i < first_plural for x in plurals),
        "we": sum(x.lower in parse.language.words.group("function-words", "we") for x in words),
    }
