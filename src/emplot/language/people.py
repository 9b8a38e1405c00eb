"""Finding the mention candidates of a text, and the role of each in its sentence, in any language."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, takewhile

from emplot.language import Language
from emplot.language.mention_candidate import Distractor, MentionCandidate, verb_and_subject
from emplot.language.parse import Parse, Token

_LONGEST_SHORT_TITLE = 4
_LONGEST_JOINT = 4  # Tokens.
_BEFORE_ADDRESS = frozenset({",", '"', "'", "!", "?", ".", "--", ":", ";"})
_AFTER_ADDRESS = frozenset({",", "!", "?", ".", "--", ";", ":", '"', "'", "..."})


def propose_candidates(
    parse: Parse, spoken: Sequence[bool], book_nouns: Mapping[str, str], speaker_labels: Sequence[range] = ()
) -> list[MentionCandidate]:
    """The mention candidates in order, each with its role in its sentence.

    `spoken` says which tokens are direct speech. `book_nouns` are this book's own nouns for someone, each with its
    sort. `speaker_labels` are the names that stand before the speeches of a play.
    """
    labelled = {i for label in speaker_labels for i in label}
    candidates = [x for x in parse.language.people.find_candidates(parse, spoken, book_nouns) if x.head not in labelled]
    candidates += [_speaker_label(parse, label) for label in speaker_labels]
    found: list[MentionCandidate] = []
    for candidate in sorted(candidates, key=lambda candidate: (candidate.first, -candidate.stop)):
        if found and candidate.first < found[-1].stop:
            if candidate.head < found[-1].stop:
                continue
            candidate.first = found[-1].stop
        _set_role(parse, candidate, spoken)
        is_vague = bool(candidate.words) and candidate.words[-1] in parse.language.words["vague-nouns"]
        if candidate.role == "subject" or not is_vague:
            found.append(candidate)
    return found


def _speaker_label(parse: Parse, label: range) -> MentionCandidate:
    written = " ".join(parse.tokens[i].text for i in label).replace(" - ", "-").replace(" .", ".").removesuffix(".")
    words = (written.title() if written.isupper() else written).split()
    own = list(takewhile(bool, (parse.language.words.titles.get(word.rstrip(".")) for word in words[:-1])))
    name = MentionCandidate(
        kind="name", first=label.start, stop=label.stop, head=label[-1], form=" ".join(words), labels=True
    )
    name.titles, name.words = tuple(filter(None, own)), tuple(words[len(own) :])
    name.gender = next((title.gender for title in name.titles if title.gender), None)
    return name


def find_distractors(parse: Parse, candidates: Sequence[MentionCandidate]) -> list[Distractor]:
    """What else a pronoun could stand for: other nouns, plural pronouns, and two candidates joined by "and"."""
    people, subjects = parse.language.people, parse.language.labels.subject
    taken = {i for candidate in candidates for i in range(candidate.first, candidate.stop)}
    nouns = [
        Distractor(token.i, agreement, token.dep in subjects)
        for token in parse.tokens
        if token.pos in ("NOUN", "PROPN", "PRON")
        and token.i not in taken
        and (agreement := people.distractor_agreement(token))
    ]
    pairs = [
        Distractor(one.head, "p", one.role == "subject")
        for one, other in pairwise(candidates)
        if are_joined(parse, one, other)
    ]
    return sorted(nouns + pairs, key=lambda distractor: distractor.token)


def are_joined(parse: Parse, one: MentionCandidate, other: MentionCandidate) -> bool:
    """Whether "and" or the like joins two candidates, the second of which may have a possessive before it."""
    if not 0 < other.first - one.stop <= 1 + (other.owner is not None) or other.role == "possessor":
        return False
    return parse.tokens[one.stop].pos == "CCONJ" and parse.tokens[other.head].dep in parse.language.labels.conjunct


def joins_names(parse: Parse, one: MentionCandidate, other: MentionCandidate) -> bool:
    """Whether a word such as "alias" or "née" stands between two names, and nothing else but punctuation."""
    between = parse.tokens[one.stop : min(other.first, one.stop + _LONGEST_JOINT)]
    words = " ".join(token.lower for token in between if token.text[0].isalpha())
    one_sentence = parse.tokens[one.head].sentence == parse.tokens[other.head].sentence
    joined = one_sentence and one.stop + len(between) == other.first
    return joined and other.role != "subject" and words in parse.language.words.group("function-words", "alias")


def introduces_another(parse: Parse, candidate: MentionCandidate) -> bool:
    """Whether the candidate brings in one more of a kind: "another wolf", "eine zweite Frau"."""
    another = parse.language.words.group("function-words", "another")
    words = parse.tokens[candidate.first : candidate.stop]
    return candidate.determiner == "indefinite" and any(word.lower in another for word in words)


def is_speaker(parse: Parse, subject: Token) -> bool:
    """Whether the word is the subject of such a verb of saying or thinking as makes it a character."""
    verbs, verb = parse.language.words.personal_speech_verbs, parse.tokens[subject.head]
    return subject.dep in parse.language.labels.subject and (verb.lemma in verbs or verb.lower in verbs)


def follows_speech_verb(parse: Parse, first: int) -> bool:
    """Whether a speech and its verb stand before the token. In `"No," said Tom` the parser often sees an object."""
    verbs, before = parse.language.words.personal_speech_verbs, parse.tokens[max(first - 1, 0)]
    saying = before.lower in verbs or (before.lemma in verbs and before.pos == "VERB")
    return saying and parse.tokens[before.i - 1].text in ('"', "'", ",", "!", "?", "--")


def _set_role(parse: Parse, candidate: MentionCandidate, spoken: Sequence[bool]) -> None:
    """Note the candidate's role in its sentence. `spoken` says which tokens are direct speech."""
    labels, top = parse.language.labels, parse.tokens[candidate.head]
    while candidate.first <= top.head < candidate.stop and top.head != top.i:
        top = parse.tokens[top.head]
    inverted = candidate.labels or follows_speech_verb(
        parse, candidate.first - (candidate.owner == candidate.first - 1)
    )
    # In `"A friend," said Ida` the parser may take the friend for the one who says it.
    quoted = spoken[candidate.head] and not spoken[top.head] and is_speaker(parse, top)
    if candidate.role != "possessor" and not quoted:
        if top.dep in labels.subject or inverted:
            candidate.role, candidate.speaks = "subject", inverted or is_speaker(parse, top)
        elif top.dep in labels.object:
            candidate.role = "object"
    if clause := verb_and_subject(parse, top):
        candidate.subject = clause[1].i
        if outer := verb_and_subject(parse, clause[0]):
            candidate.outer_subject = outer[1].i
    if candidate.kind != "pronoun":
        _classify(candidate, parse.language)
    candidate.spoken = spoken[candidate.head]
    candidate.addressed = candidate.spoken and candidate.kind != "pronoun" and _is_set_off(parse, candidate)


def _classify(candidate: MentionCandidate, language: Language) -> None:
    """Note the nouns, the rows of synonyms and the age that a name or a description implies."""
    synonyms, written = language.words.person_synonyms, [title.word.lower() for title in candidate.titles]
    ranks = [x.word.lower() for x in candidate.titles if x.standing in ("rank", "familiar")]
    # A short title counts as its noun: Dr. Archie is "the doctor".
    nouns = [synonyms[x][0] if x in synonyms and len(x) <= _LONGEST_SHORT_TITLE else x for x in ranks]
    candidate.nouns = tuple(filter(None, [candidate.noun, *nouns]))
    # A compound with a row of its own is not like its last part: Großmutter is no Mutter.
    words = dict.fromkeys(filter(None, [*candidate.nouns, candidate.genus * (candidate.noun not in synonyms)]))
    candidate.families = tuple(family for word in words for family in synonyms.get(word, (word,)))
    age = sum(language.words.ages.get(x, 0) for x in {*words, *written, *candidate.adjectives})
    # A name that goes with "es" is a child's or a girl's.
    candidate.age = max(-1, min(1, age - (candidate.kind == "name" and "n" in candidate.agreement)))


def _is_set_off(parse: Parse, candidate: MentionCandidate) -> bool:
    """Whether the candidate stands by itself, as the name of someone who is spoken to does."""
    tokens, before = parse.tokens, candidate.first - 1
    if (
        candidate.determiner in ("definite", "indefinite")
        or candidate.stop == len(tokens)
        or candidate.role == "possessor"
    ):
        return False
    while before > max(0, candidate.first - 4) and (tokens[before].pos == "ADJ" or tokens[before].has("Poss=Yes")):
        before -= 1
    words = parse.language.words
    before -= tokens[before].lower in words.group("function-words", "you") or tokens[before].text in words.titles
    opener = tokens[before].lower
    opened = opener in _BEFORE_ADDRESS or opener in words.group("function-words", "vocative-particle")
    return opened and tokens[candidate.stop].text in _AFTER_ADDRESS
