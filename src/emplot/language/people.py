"""The way from a language's code to the phrases that may refer to someone."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, takewhile

from emplot.language import Language
from emplot.language.mention_candidate import Distractor, MentionCandidate, verb_and_subject
from emplot.language.parse import Parse, Token

_LONGEST_SHORT_TITLE = 4
_LONGEST_JOINT = 4  # Tokens.
_BEFORE_ADDRESS = frozenset({",", '"', "'", "!", "?", ".", "--", ":", ";"})
_AFTER_ADDRESS = frozenset({",", "!", "?", ".", "--", ";", ":", '"', "'", "..."})


def phrases_of(
    parse: Parse, spoken: Sequence[bool], figures: Mapping[str, str], labels: Sequence[range] = ()
) -> list[MentionCandidate]:
    """The phrases in order, each with its place in its sentence.

    `spoken` says which tokens are direct speech, and `labels` are the names of the speakers in a play.
    """
    labelled = {i for label in labels for i in label}
    candidates = [x for x in parse.language.people.find_candidates(parse, spoken, figures) if x.head not in labelled]
    candidates += [_label(parse, label) for label in labels]
    found: list[MentionCandidate] = []
    for phrase in sorted(candidates, key=lambda phrase: (phrase.first, -phrase.stop)):
        if found and phrase.first < found[-1].stop:
            if phrase.head < found[-1].stop:
                continue
            phrase.first = found[-1].stop
        place(parse, phrase, spoken)
        if phrase.role == "subject" or not phrase.words or phrase.words[-1] not in parse.language.words["vague-nouns"]:
            found.append(phrase)
    return found


def _label(parse: Parse, label: range) -> MentionCandidate:
    written = " ".join(parse.tokens[i].text for i in label).replace(" - ", "-").replace(" .", ".").removesuffix(".")
    words = (written.title() if written.isupper() else written).split()
    own = list(takewhile(bool, (parse.language.words.titles.get(word.rstrip(".")) for word in words[:-1])))
    name = MentionCandidate(
        kind="name", first=label.start, stop=label.stop, head=label[-1], form=" ".join(words), labels=True
    )
    name.titles, name.words = tuple(filter(None, own)), tuple(words[len(own) :])
    name.gender = next((title.gender for title in name.titles if title.gender), None)
    return name


def distractors_of(parse: Parse, phrases: Sequence[MentionCandidate]) -> list[Distractor]:
    """The nouns and plural pronouns outside the phrases."""
    people, subjects = parse.language.people, parse.language.labels.subject
    taken = {i for phrase in phrases for i in range(phrase.first, phrase.stop)}
    rivals = [
        Distractor(token.i, agreement, token.dep in subjects)
        for token in parse.tokens
        if token.pos in ("NOUN", "PROPN", "PRON")
        and token.i not in taken
        and (agreement := people.distractor_agreement(token))
    ]
    pairs = [
        Distractor(one.head, "p", one.role == "subject")
        for one, other in pairwise(phrases)
        if are_joined(parse, one, other)
    ]
    return sorted(rivals + pairs, key=lambda rival: rival.token)


def are_joined(parse: Parse, one: MentionCandidate, other: MentionCandidate) -> bool:
    """Whether "and" or the like joins two phrases, the second of which may have a possessive before it."""
    if not 0 < other.first - one.stop <= 1 + (other.owner is not None) or other.role == "possessor":
        return False
    return parse.tokens[one.stop].pos == "CCONJ" and parse.tokens[other.head].dep in parse.language.labels.conjunct


def joins_names(parse: Parse, one: MentionCandidate, other: MentionCandidate) -> bool:
    """Whether a word such as "alias" or "née" stands between two names, and nothing else but punctuation."""
    between = parse.tokens[one.stop : min(other.first, one.stop + _LONGEST_JOINT)]
    words = " ".join(token.lower for token in between if token.text[0].isalpha())
    joined = (
        one.stop + len(between) == other.first and parse.tokens[one.head].sentence == parse.tokens[other.head].sentence
    )
    return joined and other.role != "subject" and words in parse.language.words.group("function-words", "alias")


def is_one_more(parse: Parse, phrase: MentionCandidate) -> bool:
    """Whether the phrase brings in one more of a kind: "another wolf", "eine zweite Frau"."""
    words = (token.lower for token in parse.tokens[phrase.first : phrase.stop])
    return phrase.determiner == "indefinite" and not parse.language.words.group("function-words", "another").isdisjoint(
        words
    )


def tells(parse: Parse, subject: Token) -> bool:
    """Whether the word is the subject of a verb of saying or thinking."""
    verbs, verb = parse.language.words.personal_speech_verbs, parse.tokens[subject.head]
    return subject.dep in parse.language.labels.subject and (verb.lemma in verbs or verb.lower in verbs)


def follows_saying(parse: Parse, first: int) -> bool:
    """Whether a speech and its verb stand before the token. In `"No," said Tom` the parser often sees an object."""
    verbs, before = parse.language.words.personal_speech_verbs, parse.tokens[max(first - 1, 0)]
    saying = before.lower in verbs or (before.lemma in verbs and before.pos == "VERB")
    return saying and parse.tokens[before.i - 1].text in ('"', "'", ",", "!", "?", "--")


def place(parse: Parse, phrase: MentionCandidate, spoken: Sequence[bool]) -> None:
    """Note the phrase's part in its sentence. `spoken` says which tokens are direct speech."""
    labels, top = parse.language.labels, parse.tokens[phrase.head]
    while phrase.first <= top.head < phrase.stop and top.head != top.i:
        top = parse.tokens[top.head]
    inverted = phrase.labels or follows_saying(parse, phrase.first - (phrase.owner == phrase.first - 1))
    # In `"A friend," said Ida` the parser may take the friend for the one who says it.
    quoted = spoken[phrase.head] and not spoken[top.head] and tells(parse, top)
    if phrase.role != "possessor" and not quoted:
        if top.dep in labels.subject or inverted:
            phrase.role, phrase.speaks = "subject", inverted or tells(parse, top)
        elif top.dep in labels.object:
            phrase.role = "object"
    if clause := verb_and_subject(parse, top):
        phrase.subject = clause[1].i
        if outer := verb_and_subject(parse, clause[0]):
            phrase.outer_subject = outer[1].i
    if phrase.kind != "pronoun":
        _classify(phrase, parse.language)
    phrase.spoken = spoken[phrase.head]
    phrase.addressed = phrase.spoken and phrase.kind != "pronoun" and _is_set_off(parse, phrase)


def _classify(phrase: MentionCandidate, language: Language) -> None:
    like, written = language.words.person_synonyms, [title.word.lower() for title in phrase.titles]
    ranks = [x.word.lower() for x in phrase.titles if x.standing in ("rank", "familiar")]
    # A short title counts as its noun: Dr. Archie is "the doctor".
    nouns = [like[x][0] if x in like and len(x) <= _LONGEST_SHORT_TITLE else x for x in ranks]
    phrase.nouns = tuple(filter(None, [phrase.noun, *nouns]))
    # A compound with a row of its own is not like its last part: Großmutter is no Mutter.
    words = dict.fromkeys(filter(None, [*phrase.nouns, phrase.genus * (phrase.noun not in like)]))
    phrase.families = tuple(family for word in words for family in like.get(word, (word,)))
    age = sum(language.words.ages.get(x, 0) for x in {*words, *written, *phrase.adjectives})
    # A name that goes with "es" is a child's or a girl's.
    phrase.age = max(-1, min(1, age - (phrase.kind == "name" and "n" in phrase.agreement)))


def _is_set_off(parse: Parse, phrase: MentionCandidate) -> bool:
    """Whether the phrase stands by itself, as the name of someone who is spoken to does."""
    tokens, before = parse.tokens, phrase.first - 1
    if phrase.determiner in ("definite", "indefinite") or phrase.stop == len(tokens) or phrase.role == "possessor":
        return False
    while before > max(0, phrase.first - 4) and (tokens[before].pos == "ADJ" or tokens[before].has("Poss=Yes")):
        before -= 1
    words = parse.language.words
    before -= tokens[before].lower in words.group("function-words", "you") or tokens[before].text in words.titles
    opener = tokens[before].lower
    opened = opener in _BEFORE_ADDRESS or opener in words.group("function-words", "vocative-particle")
    return opened and tokens[phrase.stop].text in _AFTER_ADDRESS
