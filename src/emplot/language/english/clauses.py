"""English clauses from ClearNLP dependencies."""

from collections.abc import Iterator

from emplot.language.clause import Clause, ClauseRole, Mood, Tense
from emplot.language.english.labels import LABELS
from emplot.language.english.words import WORDS
from emplot.language.parse import Parse, Token
from emplot.language.trees import extent, is_asked, own_tokens

SUBJECTS, AUXILIARIES = LABELS.subject, LABELS.auxiliary
_ROLES: dict[str, ClauseRole] = {
    "advcl": "adverbial",
    "relcl": "relative",
    "acl": "relative",
    "ccomp": "complement",
    "xcomp": "complement",
    "pcomp": "complement",
    "csubj": "complement",
}
_NO_CLAUSE = frozenset({*AUXILIARIES, "amod", "compound", "prep", "case"})
_MODALS = {"'ll": "will", "wo": "will", "'d": "would", "ca": "can", "sha": "shall"}
_CONDITIONS = frozenset({"if", "unless", "whether", "lest"})
_RELATIVES = frozenset({"who", "whom", "which", "that"})
_DENIALS = frozenset({"no", "neither", "nor"})


def is_clause(token: Token) -> bool:
    """Whether the token is a verb that carries a clause's meaning, as opposed to helping or modifying."""
    return token.pos in ("VERB", "AUX") and token.dep not in _NO_CLAUSE


def is_past(verb: Token) -> bool:
    """Whether the verb is in a past form."""
    return verb.tag in ("VBD", "VBN")


def find_clauses(parse: Parse) -> Iterator[Clause]:
    """A clause for each verb that carries a meaning of its own, in the order of the verbs."""
    return (_clause(parse, token) for token in parse.tokens if is_clause(token))


def conjuncts(parse: Parse, token: Token) -> list[Token]:
    """The noun, and those that are coordinated with it."""
    found = [token]
    for member in found:
        found += [child for child in parse.children(member, "conj") if not is_clause(child)]
    return found


def coordinated(parse: Parse, verb: Token) -> list[Token]:
    """The verb, then those that it is coordinated with, back to the first."""
    chain = [verb]
    while chain[-1].dep == "conj" and is_clause(parse.tokens[chain[-1].head]):
        chain.append(parse.tokens[chain[-1].head])
    return chain


def auxiliaries(parse: Parse, verb: Token) -> list[Token]:
    """The verb's auxiliaries, or those that it shares with the verb before it: "had come and gone"."""
    for member in coordinated(parse, verb):
        own = parse.children(member, *AUXILIARIES)
        if own and (member is verb or member.tag == verb.tag or (member.tag, verb.tag) == ("VBN", "VBD")):
            shared_past = member is not verb and verb.tag == "VBD"
            return [aux for aux in own if not (shared_past and aux.lemma != "have")]
        if own or parse.child(member, *SUBJECTS) or member.tag not in ("VB", "VBN", "VBG", "VBD"):
            break
    return []


def subject_of(parse: Parse, verb: Token) -> Token | None:
    """The verb's own subject, or the one that it takes over."""
    while True:
        if subject := parse.children(verb, *SUBJECTS):
            return subject[-1]
        if parse.child(verb, "expl"):
            return parse.child(verb, "attr")
        if carried := _subject_of_first_verb(parse, verb):
            return carried
        parent = parse.tokens[verb.head]
        if verb.dep == "acl" and verb.tag in ("VBG", "VBN"):
            return parent
        if parent is verb:
            return _subject_before_semicolon(parse, verb)
        if verb.dep not in ("conj", "xcomp", "advcl", "dep") or not is_clause(parent):
            return None
        if verb.dep == "xcomp" and (controller := parse.child(parent, "dobj")):
            return controller
        verb = parent


def _subject_of_first_verb(parse: Parse, verb: Token) -> Token | None:
    """In "Tom nodded, took the key, and left" the parser may hang the first verb, and its subject, under the second."""
    listed = verb.tag == "VBD" and parse.tokens[verb.i - 1].text == "," and parse.child(verb, "conj")
    firsts = (x for x in parse.children(verb, "parataxis", "ccomp", "dep") if x.i < verb.i and x.tag == "VBD")
    return next((subject for x in firsts if (subject := parse.child(x, *SUBJECTS))), None) if listed else None


def _subject_before_semicolon(parse: Parse, verb: Token) -> Token | None:
    earlier = parse.tokens[parse.sentences[verb.sentence].start : verb.i]
    roots = (token for token in reversed(earlier) if token.head == token.i and verb.tag == token.tag == "VBD")
    return next((subject for root in roots if (subject := parse.child(root, *SUBJECTS))), None)


def _clause(parse: Parse, verb: Token) -> Clause:
    first, helpers = coordinated(parse, verb)[-1], auxiliaries(parse, verb)
    marker = _marker(parse, verb)
    role = _role(parse, first, marker)

    def noun_heads(*heads: Token | None) -> tuple[int, ...]:
        return tuple(member.i for head in heads if head for member in conjuncts(parse, _antecedent(parse, head)))

    subject = subject_of(parse, verb)
    if subject is None and verb.tag == "VBD" and verb.dep != "acl":
        subject = _inverted_subject(parse, verb)
    subjects, objects = noun_heads(subject), noun_heads(*(x for x in parse.children(verb, "dobj") if x is not subject))
    passive = verb.tag == "VBN" and (any(aux.dep == "auxpass" for aux in helpers) or not helpers)
    doers = noun_heads(*(parse.child(by, "pobj") for by in parse.children(verb, "agent")))
    modal = next((_MODALS.get(aux.lower, aux.lower) for aux in helpers if aux.tag == "MD"), None)
    complement = parse.child(verb, "acomp", "attr", "oprd")
    start, end = extent(own_tokens(parse, verb, is_clause), verb, parse)
    return Clause(
        start,
        end,
        head=verb.i,
        verb=" ".join([verb.lemma.lower(), *(particle.lower for particle in parse.children(verb, "prt"))]),
        subjects=subjects,
        agents=doers if passive else subjects,
        patients=subjects if passive else objects,
        complement=complement.i if complement and complement is not subject else None,
        role=role,
        marker=marker,
        parent=next((up.i for up in parse.ancestors(first) if is_clause(up)), None) if role != "main" else None,
        tense=_tense(verb, helpers, modal),
        mood=_mood(parse, verb, helpers, role, marker, subject),
        modal=modal if modal not in ("will", "shall") else None,
        negated=_is_negated(parse, verb, subject),
        passive=passive,
    )


def _antecedent(parse: Parse, word: Token) -> Token:
    """The noun that a relative pronoun stands for; any other word stands for itself."""
    clause = coordinated(parse, parse.tokens[word.head])[-1]
    return parse.tokens[clause.head] if word.lower in _RELATIVES and clause.dep in ("relcl", "acl") else word


def _inverted_subject(parse: Parse, verb: Token) -> Token | None:
    """In "cried Della" and "down came the rain" the parser often takes the subject for an object."""
    if verb.dep == "conj" or verb.i == parse.paragraphs[verb.paragraph].start:
        return None
    return next((x for x in parse.children(verb, "dobj", "npadvmod", "attr") if x.i > verb.i), None)


def _marker(parse: Parse, verb: Token) -> str | None:
    for member in coordinated(parse, verb):
        for child in parse.children(member):
            if child.dep == "mark" or (child.dep == "advmod" and child.tag == "WRB" and member.head != member.i):
                return child.lower
    return None


def _role(parse: Parse, first: Token, marker: str | None) -> ClauseRole:
    # A clause before its governor with no conjunction is a quotation, or one of two main clauses.
    if first.dep == "ccomp" and first.i < first.head and marker is None:
        return "main"
    return _ROLES.get(first.dep, "main")


def _tense(verb: Token, helpers: list[Token], modal: str | None) -> Tense | None:
    finite = helpers[0] if helpers else verb
    perfect = finite is not verb and verb.tag != "VB" and (finite.lemma == "have" or finite.lower in ("'d", "'ve"))
    if perfect and (finite.tag == "VBD" or finite.lower == "'d"):
        return "past_perfect"
    if modal:
        return "future" if modal in ("will", "shall") else "past" if modal in ("would", "could", "might") else "present"
    if finite.tag in ("VBP", "VBZ"):
        return "present_perfect" if perfect else "present"
    return "past" if finite.tag == "VBD" else None


def _mood(
    parse: Parse, verb: Token, helpers: list[Token], role: ClauseRole, marker: str | None, subject: Token | None
) -> Mood:
    if role in ("main", "complement") and is_asked(parse, verb):
        return "question"
    if role == "main" and verb.tag == "VB" and subject is None and all(aux.lemma == "do" for aux in helpers):
        return "command"
    inverted = role == "adverbial" and subject is not None and (helpers or [verb])[0].i < subject.i and not marker
    as_though = marker == "as" and any(mark.lower in ("if", "though") for mark in parse.children(verb, "mark"))
    would = any(aux.lower == "would" or (aux.lower == "'d" and verb.tag == "VB") for aux in helpers)
    return "supposed" if marker in _CONDITIONS or inverted or as_though or would else "statement"


def _is_negated(parse: Parse, verb: Token, subject: Token | None) -> bool:
    for word in parse.children(verb, "neg"):
        if word.i + 1 == len(parse.tokens) or parse.tokens[word.i + 1].lower != "only":
            return True
    if any(word.lower == "longer" and parse.tokens[word.i - 1].lower == "no" for word in parse.children(verb)):
        return True
    nouns = [*parse.children(verb, "dobj", "attr"), *([subject] if subject else [])]
    marks = [word for owner in (verb, *nouns) for word in parse.children(owner, "det", "preconj")]
    if verb.dep == "conj":
        marks += [word for word in parse.children(parse.tokens[verb.head], "cc") if word.i < verb.i]
    return any(noun.lower in WORDS.group("function-words", "nobody") for noun in nouns) or any(
        word.lower in _DENIALS for word in marks
    )
