"""Writing English words into an event, with names in the place of pronouns that would point outside it."""

from collections.abc import Sequence
from itertools import takewhile

from emplot.language.english.clauses import AUXILIARIES, SUBJECTS, coordinated, is_clause, subject_of
from emplot.language.english.verbs import finite_form, full_form
from emplot.language.parse import Token
from emplot.language.retelling import Draft, Figure, Untellable, with_commas

_SUBJECT, _OBJECT, _POSSESSIVE, _OWNED, _REFLEXIVE = range(5)
_FORMS = {
    "male": ("he", "him", "his", "his", "himself"),
    "female": ("she", "her", "her", "hers", "herself"),
    "plural": ("they", "them", "their", "theirs", "themselves"),
    "thing": ("it", "it", "its", "its", "itself"),
    "speaker": ("i", "me", "my", "mine", "myself"),
    "speakers": ("we", "us", "our", "ours", "ourselves"),
    "hearer": ("you", "you", "your", "yours", "yourself"),
    "old hearer": ("thou", "thee", "thy", "thine", "thyself"),
}
_PERSON = {form: person for person, forms in _FORMS.items() for form in forms} | {"'em": "plural", "ye": "hearer"}
_SUSPENSE = 3  # Sentences.
_POINTERS = frozenset(
    {"this", "that", "these", "those", "such", "both", "one", "other", "others", "another", "latter", "former"}
)


def figure_of(draft: Draft, token: Token) -> Figure | None:
    """Whom a pronoun, or the head of a name or description, stands for."""
    if reference := draft.setting.references.get(token.i):
        return reference.figure
    return draft.setting.group(token) if _PERSON.get(token.lower) in ("plural", "speakers") else None


def write(draft: Draft, words: Sequence[Token], *, shifted: bool = False, as_object: bool = False) -> None:
    """Add the words in the book's order. `shifted` moves the verbs into the past, as reported speech does."""
    for token in with_commas(draft.setting.parse, words):
        if (token.lower in _PERSON and token.lower != "mine") or (token.lower, token.pos) == ("mine", "PRON"):
            _write_pronoun(draft, token, as_object)
        elif token.pos in ("VERB", "AUX") and token.tag in ("VBP", "VBZ", "VBD", "MD") and not _is_helped(draft, token):
            write_finite(draft, token, shifted=shifted)
        elif token.lower in ("n't", "not"):
            draft.add("not", token)
        elif token.lower in ("this", "these") and token.dep == "det":
            noun = draft.setting.parse.tokens[token.head]
            timed = token.lower == "this" and (noun.entity in ("DATE", "TIME") or noun.dep == "npadvmod")
            draft.add("that" if timed else "the", token)
        elif token.lower in _POINTERS and _points_outside(draft, token):
            raise Untellable
        else:
            if token.text.startswith("'") and token.dep != "case":
                draft.add(full_form(token, draft.setting.parse.tokens[token.head]), token)
            else:
                draft.copy(token)
            if reference := draft.setting.references.get(token.i):
                draft.name(reference.figure)


def write_finite(draft: Draft, token: Token, *, shifted: bool) -> None:
    parse = draft.setting.parse
    verb = parse.tokens[token.head] if token.dep in AUXILIARIES else token
    subject = subject_of(parse, verb)
    plural = None
    if subject and _PERSON.get(subject.lower) in ("speaker", "hearer", "old hearer"):
        plural = parse.child(subject, "conj") is not None
    draft.add(finite_form(token, verb, plural=plural, shifted=shifted), token)


def _is_helped(draft: Draft, verb: Token) -> bool:
    """After an auxiliary a verb is not finite, whatever the tagger says."""
    return draft.setting.parse.child(verb, *AUXILIARIES) is not None


def _points_outside(draft: Draft, token: Token) -> bool:
    parse = draft.setting.parse
    standing = token.dep in ("dobj", "pobj", "attr", *SUBJECTS) and token.tag != "WDT"
    return standing and not parse.child(token, "prep", "relcl", "acl", "amod")


def _write_pronoun(draft: Draft, token: Token, as_object: bool) -> None:
    person, figure, case = _PERSON[token.lower], figure_of(draft, token), _case(token, as_object)
    third = person in ("male", "female", "plural", "thing")
    if _goes_along(draft, token) or (
        token.i not in draft.setting.references and third and _has_antecedent(draft, token, person, case)
    ):
        draft.add("them" if token.lower == "'em" else token.lower, token)
    elif figure is None:
        _write_thing(draft, token, person, case)
    elif case == _OBJECT and token.dep != "pobj" and _is_own_subject(draft, token, figure):
        raise Untellable
    elif case == _REFLEXIVE or (draft.is_clear(figure) and (third or figure.gender or figure.plural)):
        forms = _FORMS[person] if third else _FORMS[figure.gender or "plural"]
        draft.add(forms[case], token)
    else:
        owner = f"{figure.name}'" if figure.plural and figure.name.endswith("s") else f"{figure.name}'s"
        draft.add(owner if case in (_POSSESSIVE, _OWNED) else figure.name, token)
        draft.marks.add("group" if figure.plural else f"named={person}" if draft.named else f"opens={person}")
        draft.name(figure)


def _goes_along(draft: Draft, token: Token) -> bool:
    """In "took the boy with him", the pronoun is the subject, whomever the cast took it for."""
    parse = draft.setting.parse
    verb = next((above for above in parse.ancestors(token) if is_clause(above)), None)
    subject = subject_of(parse, verb) if verb and verb.lemma in ("take", "bring", "carry") else None
    figure = figure_of(draft, subject) if subject else None
    return parse.tokens[token.head].lower == "with" and figure is not None and figure.gender == _PERSON[token.lower]


def _case(token: Token, as_object: bool) -> int:
    if token.lower.endswith(("self", "selves")):
        return _REFLEXIVE
    if token.dep == "poss":
        return _POSSESSIVE
    if token.dep in SUBJECTS and token.lower not in ("me", "him", "her", "them", "us", "thee"):
        return _OBJECT if as_object else _SUBJECT
    forms = _FORMS[_PERSON[token.lower]]
    return next((case for case in (_OBJECT, _OWNED, _REFLEXIVE, _POSSESSIVE) if forms[case] == token.lower), _OBJECT)


def _is_own_subject(draft: Draft, token: Token, figure: Figure) -> bool:
    """ "Jim saw him" is not about Jim twice, so one of the two was resolved wrongly."""
    parse = draft.setting.parse
    verb = parse.tokens[token.head]
    verb = parse.tokens[verb.head] if token.dep in SUBJECTS else verb
    subject = subject_of(parse, verb) if is_clause(verb) else None
    return subject is not None and subject is not token and figure_of(draft, subject) == figure


def _has_antecedent(draft: Draft, token: Token, person: str, case: int) -> bool:
    """Whether a noun earlier in the event can be what the pronoun means."""
    parse, references = draft.setting.parse, draft.setting.references
    verb = next((above for above in parse.ancestors(token) if is_clause(above)), None)
    own_subject = (
        subject_of(parse, verb) if verb and case == _OBJECT and (token.dep != "pobj" or person == "thing") else None
    )
    nouns = [x for x in draft.tokens if x.pos in ("NOUN", "PROPN") and x.dep != "compound" and x is not own_subject]
    if person == "plural":
        return any(noun.tag.endswith("S") or noun.dep == "conj" for noun in nouns)
    if person == "thing":
        own_object = parse.child(verb, "dobj") if verb and token.dep == "pobj" else None  # "paid the man for it"
        return any(x.tag == "NN" and x.i not in references and x.dep != "pobj" and x is not own_object for x in nouns)
    return case in (_POSSESSIVE, _REFLEXIVE) and any(x.dep in SUBJECTS and x.i not in references for x in nouns)


def _write_thing(draft: Draft, token: Token, person: str, case: int) -> None:
    """In "took the ring and sold it", the thing is the object of the verb before. It may also be named just after."""
    parse = draft.setting.parse
    verb = next((above for above in parse.ancestors(token) if is_clause(above)), None)
    if person not in ("thing", "plural") or case != _OBJECT or verb is None:
        raise Untellable
    for earlier in coordinated(parse, verb)[1:]:
        thing = parse.child(earlier, "dobj")
        if thing and thing.tag == ("NN" if person == "thing" else "NNS") and not parse.child(thing, "prep", "conj"):
            modifiers = [x for x in parse.children(thing, "amod", "compound") if not parse.children(x)]
            draft.add(" ".join(["the", *(draft.spelling(x) for x in [*modifiers, thing])]), token)
            draft.marks.add("thing")
            draft.borrowed.append(thing)
            return
        if not thing or thing.lower != token.lower:
            break
    if not (token.lower == "it" and token.dep == "dobj" and (shown := _presented(draft, token))):
        raise Untellable
    draft.add(" ".join(map(draft.spelling, shown)), token)
    draft.marks.add("presented")
    draft.borrowed += shown


def _presented(draft: Draft, pronoun: Token) -> list[Token]:
    """The words that keep a reader waiting: "He picked it up. It was a ring." """
    parse = draft.setting.parse
    for sentence in parse.sentences[pronoun.sentence + 1 : pronoun.sentence + 1 + _SUSPENSE]:
        words = parse.tokens[sentence.start : sentence.stop]
        if words[0].paragraph != pronoun.paragraph or words[0].i in draft.setting.quotations:
            break
        if [word.lower for word in words[:3]] in (["it", "was", "a"], ["it", "was", "an"]):
            named = list(takewhile(lambda word: word.pos in ("NOUN", "ADJ"), words[3:]))
            if [word.lower for word in words[3 + len(named) :][:1]] == ["and"]:  # "a ring plain and worn"
                named = named[:-1]
            nouns = [place for place, word in enumerate(named) if word.pos == "NOUN"]
            return [words[2], *named[: nouns[-1] + 1]] if nouns else []
    return []
