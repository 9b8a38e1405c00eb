"""German clauses from TIGER dependencies, in which an auxiliary governs the verb that carries the meaning."""

from collections.abc import Iterator

from emplot.language.clause import Clause, ClauseRole, Mood, Tense
from emplot.language.german.infinitives import infinitive
from emplot.language.german.words import WORDS
from emplot.language.parse import Parse, Token
from emplot.language.trees import extent, is_asked, own_tokens

_CONDITIONS = frozenset({"wenn", "falls", "ob", "sofern", "damit"})
_COMPLEMENTISERS = frozenset({"dass", "daß", "ob"})
_NEGATIONS = frozenset({"nicht", "nie", "niemals", "nimmer", "nimmermehr", "keineswegs", "nichts", "niemand", "weder"})


def is_verb(token: Token) -> bool:
    return token.tag.startswith("V")


def is_finite(token: Token) -> bool:
    return is_verb(token) and token.tag.endswith(("FIN", "IMP"))


def is_auxiliary(token: Token) -> bool:
    return token.tag.startswith(("VA", "VM"))


def governor(parse: Parse, verb: Token) -> Token | None:
    """The auxiliary or modal that this participle or infinitive completes."""
    if is_finite(verb) or verb.tag == "VVIZU" or parse.child(verb, "pm"):
        return None
    first = coordinated(parse, verb)[-1]
    parent = parse.tokens[first.head]
    return parent if first.dep in ("oc", "pd") and is_auxiliary(parent) and not is_finite(first) else None


def verb_chain(parse: Parse, verb: Token) -> list[Token]:
    """From the verb up to the finite auxiliary: "verkauft", "worden", "war"."""
    chain = [verb]
    while above := governor(parse, chain[-1]):
        chain.append(above)
    return chain


def coordinated(parse: Parse, verb: Token) -> list[Token]:
    """The verb, then those that it is coordinated with, back to the first."""
    chain = [verb]
    while chain[-1].dep == "cj":
        before = parse.tokens[chain[-1].head]
        before = parse.tokens[before.head] if before.dep == "cd" else before
        if not is_verb(before):
            break
        chain.append(before)
    return chain


def conjuncts(parse: Parse, token: Token) -> list[Token]:
    """The noun, and those that are coordinated with it."""
    found = [token]
    for member in found:
        joined = [x for word in (member, *parse.children(member, "cd")) for x in parse.children(word, "cj")]
        found += [x for x in joined if not is_verb(x)]
    return found


def subject_of(parse: Parse, top: Token) -> Token | None:
    """The subject of a finite verb, its own or the one that it takes over."""
    for member in coordinated(parse, top):
        if subject := parse.child(member, "sb"):
            return None if is_verb(subject) else subject
    if not is_finite(top) or parse.child(top, "ep", "cp") or coordinated(parse, top)[-1].dep == "rc":
        return None
    # In a long row of main clauses the parser loses the thread: the last one of the same form has the subject.
    earlier = parse.tokens[parse.sentences[top.sentence].start : top.i]
    alike = (x for x in reversed(earlier) if x.morph == top.morph and x.dep != "rc" and not parse.child(x, "cp"))
    return next((subject for verb in alike if (subject := parse.child(verb, "sb")) and not is_verb(subject)), None)


def is_clause(parse: Parse, token: Token) -> bool:
    """Whether the token is a verb that carries a clause's meaning, as opposed to helping another."""
    if not is_verb(token) or token.dep == "svp":
        return False
    completed = is_auxiliary(token) and any(is_verb(x) and governor(parse, x) is token for x in parse.children(token))
    return not completed


def is_past(verb: Token) -> bool:
    """Whether the verb is in a past form."""
    return verb.has("Tense=Past")


def find_clauses(parse: Parse) -> Iterator[Clause]:
    """A clause for each verb that carries a meaning of its own, in the order of the verbs."""
    return (_clause(parse, token) for token in parse.tokens if is_clause(parse, token))


def _clause(parse: Parse, verb: Token) -> Clause:
    chain = verb_chain(parse, verb)
    top = chain[-1]
    first = coordinated(parse, top)[-1]
    marker = next((m.lower for member in coordinated(parse, top) if (m := parse.child(member, "cp"))), None)
    role = _role(parse, first, marker)
    members = [child for link in chain for child in parse.children(link)]

    def noun_heads(*heads: Token | None) -> tuple[int, ...]:
        nouns = [_antecedent(parse, head) for head in heads if head]
        return tuple(member.i for noun in nouns for member in conjuncts(parse, noun) if member.tag != "PRF")

    subject = subject_of(parse, top)
    if not is_finite(top) and not subject and is_verb(parse.tokens[first.head]):
        subject = subject_of(parse, verb_chain(parse, parse.tokens[first.head])[-1])
    objects = [x for label in ("oa", "da") for x in members if x.dep == label and x.tag != "PRF"][:1]
    passive = verb.tag == "VVPP" and len(chain) > 1 and (chain[1].lemma == "werden" or verb.dep == "pd")
    doers = [noun for x in members if x.dep == "sbp" for noun in parse.children(x, "nk")]
    complement = next((x for x in members if x.dep == "pd" and not is_verb(x)), None)
    modal = next((infinitive(link) for link in chain[1:] if link.tag.startswith("VM")), None)
    own_top = next((link for link in chain if link.dep == "cj"), top)
    start, end = extent(own_tokens(parse, own_top, lambda token: is_verb(token) and token not in chain), verb, parse)
    return Clause(
        start,
        end,
        head=verb.i,
        verb=_particle(parse, verb) + infinitive(verb),
        subjects=noun_heads(subject),
        agents=noun_heads(*doers) if passive else noun_heads(subject),
        patients=noun_heads(subject) if passive else noun_heads(*objects),
        complement=complement.i if complement else None,
        role=role,
        marker=marker,
        parent=_parent(parse, first) if role != "main" else None,
        tense=_tense(chain, passive),
        mood=_mood(parse, top, role, marker, subject),
        modal=modal,
        negated=any(_negates(parse, x) for x in [*members, *(parse.children(complement) if complement else [])]),
        passive=passive,
    )


def _antecedent(parse: Parse, word: Token) -> Token:
    """The noun that a relative pronoun stands for; any other word stands for itself."""
    clause = next((up for up in parse.ancestors(word) if up.dep == "rc"), None) if word.tag == "PRELS" else None
    return parse.tokens[clause.head] if clause else word


def _particle(parse: Parse, verb: Token) -> str:
    """The prefix that has left the verb. The parser takes some for prepositions, but these govern nothing."""
    for word in parse.children(verb):
        stranded = word.tag == "APPR" and not parse.children(word) and word.i > verb.i
        if word.dep == "svp" or (is_finite(verb) and word.dep != "pd" and (stranded or word.tag == "PTKVZ")):
            return word.lower
    return ""


def _parent(parse: Parse, first: Token) -> int | None:
    above = next((up for up in parse.ancestors(first) if is_verb(up)), None)
    while above and not is_clause(parse, above):
        above = next((x for x in parse.children(above) if is_verb(x) and governor(parse, x) is above), None)
    return above.i if above else None


def _role(parse: Parse, first: Token, marker: str | None) -> ClauseRole:
    if first.dep == "rc":
        return "relative"
    if marker:
        return "complement" if marker in _COMPLEMENTISERS and first.dep != "mo" else "adverbial"
    if first.dep in ("oc", "sb", "re", "oa"):
        # Direct speech hangs from its verb of saying as indirect speech does, but is in the indicative.
        asks = any(child.tag.startswith("PW") for child in parse.children(first))
        return "main" if is_finite(first) and not is_subjunctive(first) and not asks else "complement"
    return "adverbial" if first.dep in ("mo", "cc") else "main"


def is_subjunctive(verb: Token) -> bool:
    return verb.lower in WORDS.group("function-words", "subjunctive") or (
        verb.has("Mood=Sub") and not verb.lower.endswith("te")
    )


def _tense(chain: list[Token], passive: bool) -> Tense | None:
    top = chain[-1]
    if not is_finite(top):
        return None
    past = top.has("Tense=Past")
    if len(chain) > 1 and top.lemma == "werden" and not passive:
        return "past" if past else "future"
    state = passive and len(chain) == 2
    if len(chain) > 1 and top.tag.startswith("VA") and top.lemma != "werden" and not state:
        return "past_perfect" if past else "present_perfect"
    return "past" if past else "present"


def _mood(parse: Parse, top: Token, role: ClauseRole, marker: str | None, subject: Token | None) -> Mood:
    if role == "main" and is_asked(parse, top):
        return "question"
    unowned = role == "main" and is_finite(top) and not subject and not parse.child(top, "ep")
    if top.tag.endswith("IMP") or (unowned and not top.has("Tense=Past")):
        return "command"
    verb_first = role == "adverbial" and not marker and subject is not None and top.i < subject.i
    return "supposed" if marker in _CONDITIONS or is_subjunctive(top) or verb_first else "statement"


def _negates(parse: Parse, word: Token) -> bool:
    if word.lower in _NEGATIONS:
        return word.i + 1 == len(parse.tokens) or parse.tokens[word.i + 1].lower not in ("nur", "bloß", "als")
    return word.dep in ("sb", "oa", "pd") and any(x.lower.startswith("kein") for x in (word, *parse.children(word)))
