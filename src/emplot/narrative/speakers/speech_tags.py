"""Speech tags: the clause that says who speaks, as in "said Anne" or "er antwortete:"."""

from dataclasses import dataclass

from emplot.language.parse import Parse, Token
from emplot.language.parser_labels import ParserLabels
from emplot.language.word_lists import SpeechVerbClass
from emplot.narrative.speech.verbs import speech_verb_class

LONGEST_TAG = 12  # Tokens from the speech to its verb.
LONGEST_SUBJECT = 6  # Tokens from a verb to the subject that follows it: "said the little old man".

_OBLIQUE = ("Case=Acc", "Case=Dat", "Reflex=Yes", "Poss=Yes")
_MISTAGGED = ("ADJ", "ADV", "PROPN", "X", "NOUN")
_BREAKS = frozenset({".", "!", "?", ";", ":", '"'})


@dataclass(frozen=True, slots=True)
class SpeechTag:
    """The clause that says who speaks.

    `verb` and `subject` are token indices, and `tokens` is the stretch of narration that holds the verb. `act` is the
    class of the verb, or None for one that is not known as a verb of saying but stands where one would: `"No," she
    shrugged.` A `private` tag is one of thinking, or of speaking to oneself. In a `plural` one several people speak.
    """

    verb: int
    subject: int | None
    act: SpeechVerbClass | None
    tokens: range
    private: bool
    plural: bool


def speech_tag_after(parse: Parse, speech: range, narration: range) -> SpeechTag | None:
    """The speech tag in the narration that directly follows the speech in its paragraph."""
    tokens = parse.tokens
    first = next((token for token in tokens[narration.start : narration.stop] if token.text[0].isalnum()), None)
    if first is None:
        return None
    last_word = next((i for i in reversed(speech) if tokens[i].text[-1].isalnum()), speech.start)
    ending = {token.text for token in tokens[last_word + 1 : first.i]}
    if "." in ending and not first.text.islower():
        return None
    stop = next((i for i in range(first.i, narration.stop) if tokens[i].text in _BREAKS), narration.stop)
    clause = tokens[first.i : min(stop, first.i + LONGEST_TAG)]
    if clause and first.pos in ("CCONJ", "SCONJ") and not speech_verb_class(parse, first):
        return None
    verb = first if _stands_as_verb(clause) else next((token for token in clause if _is_verb(parse, token)), None)
    if verb is None:
        return None
    act = speech_verb_class(parse, verb) or next(
        filter(None, (speech_verb_class(parse, x) for x in clause if verb.head == x.i)), None
    )
    if not act and not (first.text.islower() or "," in ending):
        return None
    stretch = range(first.i, stop)
    subject = _subject_ahead(parse, verb, stretch) or _subject_behind(parse, verb, stretch)
    return _speech_tag(parse, verb, subject, act, stretch)


def speech_tag_before(parse: Parse, narration: range) -> SpeechTag | None:
    """The speech tag in the narration that leads up to a speech without ending its sentence."""
    tokens = parse.tokens
    words = [i for i in narration[-LONGEST_TAG:] if tokens[i].text != "--"]
    if not words or tokens[words[-1]].text in (".", "!", "?", "...") or tokens[words[-1]].text.endswith("."):
        return None
    last = tokens[words[-1]]
    stretch = range(max(narration.start, parse.sentences[last.sentence].start), last.i + 1)
    verbs = [token for token in tokens[stretch.start : stretch.stop] if _is_verb(parse, token)]
    if not verbs and last.text == ":" and len(stretch) <= LONGEST_SUBJECT:
        label = [token for token in tokens[stretch.start : stretch.stop] if _is_label(parse, token)]
        return _speech_tag(parse, last, label[-1], "saying", stretch) if label else None
    verb = next((token for token in reversed(verbs) if speech_verb_class(parse, token) in ("saying", "framing")), None)
    verb = verb or next((token for token in reversed(verbs[-2:]) if speech_verb_class(parse, token)), None)
    if verb is None and last.text == ":" and verbs and verbs[-1].i == last.i - 1 and verbs[-1].has("VerbForm=Fin"):
        verb = verbs[-1]
    if verb is None and last.text == ":":
        verb = next((token for token in reversed(verbs) if token.head not in stretch or token.head == token.i), None)
    if verb is None:
        return None
    subject = subject_of(parse, parse.language.main_verb(parse, verb, stretch), stretch)
    if subject is None and tokens[verb.i - 1].pos != "CCONJ":
        subject = _subject_behind(parse, verb, stretch)
    if subject is None:
        labels = parse.language.labels
        earlier = [
            x for x in tokens[stretch.start : verb.i] if x.dep in labels.active_subject and _may_be_subject(x, labels)
        ]
        main = [token for token in earlier if tokens[token.head].head == token.head]
        subject = main[-1] if main else next(iter(earlier), None)
    if subject is None and tokens[verb.i - 1].pos == "CCONJ":
        # With the first of two verbs mistagged, the parser joins the second to their subject.
        subject = next((x for x in parse.ancestors(verb) if x.i in stretch and _is_named(x)), None)
    return _speech_tag(parse, verb, subject, speech_verb_class(parse, verb), stretch)


def _speech_tag(
    parse: Parse, verb: Token, subject: Token | None, act: SpeechVerbClass | None, stretch: range
) -> SpeechTag:
    objects = (x for word in parse.children(verb) if word.pos == "ADP" for x in parse.children(word))
    private = act == "thinking" or any(word.has("Reflex=Yes") for word in objects)
    # The verb's number is surer than that of "sie", and than a subject which may really be the object.
    counted = verb if verb.pos == "VERB" and verb.has("Number=") else subject
    plural = counted is not None and counted.has("Number=Plur")
    return SpeechTag(verb.i, subject.i if subject else None, act, stretch, private, plural)


def _is_label(parse: Parse, token: Token) -> bool:
    """Whether the word can name a speaker before a colon: "Richter:", "Der zweite:"."""
    return token.pos in ("NOUN", "PROPN") or (token.pos == "ADJ" and parse.tokens[token.i - 1].pos == "DET")


def _is_verb(parse: Parse, token: Token) -> bool:
    if token.pos in ("VERB", "AUX"):
        return True
    return speech_verb_class(parse, token) is not None and (
        not token.i or parse.tokens[token.i - 1].pos not in ("DET", "ADJ")
    )


def _stands_as_verb(clause: list[Token]) -> bool:
    """Whether the first word is a mistagged verb: nothing else stands in lower case before the speaker's name."""
    if len(clause) < 2 or not clause[0].text.islower():
        return False
    alone = not any(token.pos in ("VERB", "AUX") for token in clause[1:4])
    named = clause[1].text.istitle() or clause[1].pos in ("PRON", "DET")
    return named and alone and clause[0].pos in _MISTAGGED


def subject_of(parse: Parse, verb: Token, stretch: range) -> Token | None:
    """The verb's subject within the stretch: its own, or that of the verb which it completes or is joined to."""
    labels = parse.language.labels
    for member in (verb, *parse.ancestors(verb)):
        subjects = [x for x in parse.children(member, *labels.subject) if x.i in stretch]
        subjects = [x for x in subjects if x.pos not in ("VERB", "AUX")]
        if subjects and member.i in stretch:
            subject = min(subjects, key=lambda x: (x.dep in labels.expletive, x.i > member.i, abs(x.i - member.i)))
            if subject.dep in labels.passive_subject and member is verb:
                return None
            relative = member.dep in labels.clause_with_own_subject and subject.tag in labels.relative_pronoun_tags
            return parse.tokens[member.head] if relative else subject
        if member.dep in labels.clause_with_own_subject and member.has("VerbForm=Fin"):
            break
    return None


def _subject_ahead(parse: Parse, verb: Token, stretch: range) -> Token | None:
    labels = parse.language.labels
    nouns = [token for token in parse.tokens[stretch.start : verb.i] if _may_be_subject(token, labels)]
    if labelled := next((token for token in nouns if token.dep in labels.active_subject), None):
        return labelled
    if any(token.i > verb.i for token in parse.children(verb, *labels.active_subject)):
        return None
    return next((token for token in reversed(nouns) if parse.tokens[token.head].pos != "ADP"), None)


def _subject_behind(parse: Parse, verb: Token, stretch: range) -> Token | None:
    """The subject that follows its verb. The parser often takes it for an object, so position outweighs the label."""
    labels = parse.language.labels
    nouns: list[Token] = []
    for token in parse.tokens[verb.i + 1 : min(stretch.stop, verb.i + 1 + 2 * LONGEST_SUBJECT)]:
        if token.text == "," and not nouns and parse.tokens[token.i - 1].pos == "ADJ":
            continue
        if token.text in (",", "--", "(") or (nouns and token.pos in ("CCONJ", "SCONJ")):
            break
        if token.tag in labels.relative_pronoun_tags:
            break
        if _may_be_subject(token, labels) or (token.pos == "NUM" and token.head == verb.i):
            nouns.append(token)
    if nouns and nouns[0].i == verb.i + 1 and nouns[0].pos != "NOUN":
        del nouns[1:]
    labelled = next((token for token in nouns if token.dep in labels.active_subject or token.i == verb.i + 1), None)
    free = (x for x in nouns if x.i - verb.i <= LONGEST_SUBJECT + 2 and parse.tokens[x.head].pos != "ADP")
    subject = labelled or next(free, None)
    while subject and subject.dep in labels.noun_premodifier and subject.i < subject.head < stretch.stop:
        subject = parse.tokens[subject.head]
    return subject


def _may_be_subject(token: Token, labels: ParserLabels) -> bool:
    if token.pos == "PRON":
        return token.dep in labels.active_subject or not any(map(token.has, _OBLIQUE))
    return token.pos in ("NOUN", "PROPN") or (token.text.istitle() and token.pos not in ("DET", "ADP"))


def _is_named(token: Token) -> bool:
    return token.pos in ("NOUN", "PROPN") and token.text.istitle()
