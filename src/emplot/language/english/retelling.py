"""Retelling an English clause as an event: subject first, in the active voice, and speech as what was said."""

from collections.abc import Iterator
from functools import partial

from emplot.language.clause import Clause
from emplot.language.english.clauses import AUXILIARIES, SUBJECTS, auxiliaries, is_clause
from emplot.language.english.pronouns import figure_of, write, write_finite
from emplot.language.english.trimming import kept_children, phrase
from emplot.language.english.verbs import past_of
from emplot.language.parse import Token
from emplot.language.retelling import Draft, Quotation, Retelling, Setting, Untellable, is_factual, is_framed, shortened
from emplot.language.words import word_list

_OBJECTS = ("dobj", "attr", "acomp", "oprd", "xcomp", "ccomp", "dative")
_NEED_COMPLEMENT = frozenset(
    [
        "be",
        "have",
        "make",
        "give",
        "take",
        "get",
        "put",
        "find",
        "do",
        "seem",
        "become",
        "let",
        "bring",
        "want",
        "know",
        "see",
        "feel",
    ]
)
_WISHES = frozenset({"want", "wish", "need", "love", "hate", "intend", "mean", "hope", "fear"})


def retellings(setting: Setting, clause: Clause) -> Iterator[Retelling]:
    """The clause alone, and with the verb that is joined to it, as far as either can be told."""
    verb = setting.parse.tokens[clause.head]
    if not is_factual(setting, clause) or (clause.tense is None and clause.mood != "command"):
        return
    joined = setting.parse.children(verb, "conj")[:1]
    shares_object = bool(joined) and joined[0].i == verb.i + 2  # "craved and begged for it"
    for second in joined if shares_object else [None, *joined]:
        if found := shortened(setting, partial(_write_event, clause=clause, second=second)):
            yield found


def _write_event(draft: Draft, clause: Clause, second: Token | None) -> None:
    setting = draft.setting
    verb, quotation = setting.parse.tokens[clause.head], setting.quotations.get(clause.head)
    if quotation:
        shifted = _write_frame(draft, clause, quotation)
    elif clause.mood in ("question", "command") or (clause.role == "main" and is_framed(setting, verb)):
        raise Untellable
    else:
        shifted = False
    if clause.mood == "command":
        _write_predicate(draft, verb, [], shifted=True)
    elif clause.passive and verb.lower not in word_list("en", "state-participles"):
        _write_as_active(draft, clause, shifted)
    else:
        subject = _subject(draft, clause)
        _write_subject(draft, subject, shifted)
        # After "had gone, and", a past tense is more often a new step than a second participle.
        helpers = (
            []
            if verb.tag == "VBD" and not setting.parse.children(verb, *AUXILIARIES)
            else auxiliaries(setting.parse, verb)
        )
        _write_predicate(draft, verb, helpers, shifted=shifted, subject=subject)
    if second:
        _write_second(draft, clause, second, shifted)


def _write_frame(draft: Draft, clause: Clause, quotation: Quotation) -> bool:
    """Say who spoke, unless it is the speaker's own deed or wish. The answer is whether the tense must shift."""
    parse, speaker, addressee = draft.setting.parse, quotation.speaker, quotation.addressee
    if speaker is None or clause.role != "main":
        raise Untellable
    own = [parse.tokens[i].lower for i in clause.subjects] == ["i"] and clause.asserted
    if own and (clause.tense != "present" or clause.verb in _WISHES):
        draft.marks.add("own-words")
        return True
    draft.add(speaker.name)
    draft.name(speaker)
    draft.agent = speaker.id
    draft.marks.add(f"said={clause.mood}")
    if clause.mood in ("statement", "supposed"):
        draft.add("said that")
        return True
    verb = parse.tokens[clause.head]
    if clause.mood == "command" and parse.child(verb, "ccomp"):  # "Let us go", "Mind you come early".
        raise Untellable
    inverted = (
        any(word.i < clause.subjects[0] for word in [verb, *auxiliaries(parse, verb)]) if clause.subjects else False
    )
    open_question = any(word.tag.startswith("W") for word in parse.subtree(verb))
    if addressee in (None, speaker) or (
        clause.mood == "question" and (open_question or not inverted or clause.negated)
    ):
        raise Untellable
    assert addressee is not None
    draft.name(addressee)
    if clause.mood == "question":
        draft.add(f"asked {addressee.name} whether")
    else:
        polite = any(word.lower in ("please", "pray") for word in parse.children(verb))
        negated = any(parse.children(verb, "neg"))
        draft.add(f"{'asked' if polite else 'told'} {addressee.name} {'not ' * negated}to")
    return True


def _subject(draft: Draft, clause: Clause) -> Token:
    parse = draft.setting.parse
    if not clause.subjects or parse.tokens[clause.head - 1].lower == "there":
        raise Untellable
    subject = parse.tokens[clause.subjects[0]]
    helpers = parse.children(parse.tokens[clause.head], *AUXILIARIES)
    if parse.child(parse.tokens[clause.head], "expl") or (
        clause.mood != "question" and helpers and helpers[0].i < subject.i
    ):
        raise Untellable  # "Never again did they come" needs its opening words.
    if clause.role == "relative":
        own = parse.child(parse.tokens[clause.head], *SUBJECTS)
        if (own and own.lower != "who") or subject.i not in draft.setting.references:
            raise Untellable
    if subject.pos not in ("NOUN", "PROPN") and figure_of(draft, subject) is None:
        raise Untellable
    if subject.i not in parse.dependents.get(clause.head, ()):
        draft.marks.add("carried-subject")
    return subject


def _write_subject(draft: Draft, subject: Token, shifted: bool, *, as_object: bool = False) -> None:
    parse, figure = draft.setting.parse, figure_of(draft, subject)
    reference = draft.setting.references.get(subject.i)
    if not as_object:
        draft.agent = draft.agent or (figure.id if figure else None)
        draft.marks.add(f"subject={reference.kind if reference else subject.tag}")
    if reference and reference.kind != "pronoun" and not parse.child(subject, "conj", "poss"):
        # The cast's name, so that a figure is called the same in every event.
        if not reference.stands_for_itself:
            draft.add(reference.figure.name, subject)
        else:
            write(draft, parse.tokens[reference.tokens.start : reference.tokens.stop], shifted=shifted)
        draft.name(reference.figure)
    else:
        write(draft, phrase(draft, subject), shifted=shifted, as_object=as_object)


def _parts(draft: Draft, verb: Token, subject: Token | None) -> tuple[list[Token], list[Token], list[Token]]:
    """The verb's dependents: adverbs between subject and verb, what follows it, and what was fronted but follows."""
    skipped = ("cc", "conj", "mark", "preconj", "agent", *SUBJECTS, *AUXILIARIES)
    children = [x for x in kept_children(draft, verb) if x.dep not in skipped and x is not subject]
    own = draft.setting.parse.child(verb, *SUBJECTS)
    opening = own.i if own else -1
    inner = [x for x in children if opening < x.i < verb.i and x.dep in ("neg", "advmod") and x.tag != "WRB"]
    after = [x for x in children if x.i > verb.i]
    fronted = [x for x in children if x.i < verb.i and x not in inner and x.tag != "WRB"]
    if any(x.dep == "neg" or x.lower in ("perhaps", "maybe", "hardly", "scarcely", "nor", "neither") for x in fronted):
        raise Untellable
    needed = [x for x in fronted if x.dep in (*_OBJECTS, "advcl") or (x.dep == "prep" and not after)]
    return inner, after, needed


def _write_predicate(
    draft: Draft, verb: Token, helpers: list[Token], *, shifted: bool, subject: Token | None = None
) -> None:
    parse = draft.setting.parse
    inner, after, fronted = _parts(draft, verb, subject)
    clause = draft.setting.clauses[verb.i]
    if not any(x.dep in _OBJECTS for x in after + fronted):
        speaks = verb.lemma.lower() in word_list("en", "hollow-verbs")
        placed = any(x.dep == "prep" for x in after + fronted) and clause.verb in ("be", "get", "know")
        if speaks or (clause.verb in _NEED_COMPLEMENT and not placed):
            raise Untellable
        draft.marks.add("no-object")
    if _tells_nothing(draft, verb, after):
        raise Untellable
    if any(x.dep == "ccomp" for x in fronted) or any(x.lower == "nor" for x in parse.children(parse.tokens[verb.head])):
        raise Untellable
    if fronted:
        draft.marks.add("reordered")
    words = [word for x in inner for word in phrase(draft, x)]
    if clause.mood == "command":
        write(draft, [*(word for word in words if word.dep != "neg"), verb])
    elif clause.mood == "question" and helpers and helpers[0].lemma == "do":
        write(draft, words)
        draft.add(past_of(verb.lemma.lower()), verb)
    elif shifted and [aux.lemma for aux in helpers] == ["do"] and not clause.negated:
        raise Untellable
    else:
        for token in sorted([*helpers, *words, verb], key=lambda token: (token not in helpers[:1], token.i)):
            if token in helpers[:1] and token.tag in ("VBP", "VBZ", "VBD", "MD"):
                write_finite(draft, token, shifted=shifted)
            else:
                write(draft, [token], shifted=shifted)
    objects = [x for x in fronted if x.dep in _OBJECTS]
    for group in (objects, after, [x for x in fronted if x not in objects]):
        write(draft, [word for x in group for word in phrase(draft, x)], shifted=shifted)


def _tells_nothing(draft: Draft, verb: Token, after: list[Token]) -> bool:
    """Whether someone is told or asked, but not what; or a needed "that he ..." was cut."""
    parse = draft.setting.parse
    if verb.lemma.lower() in word_list("en", "hollow-verbs"):
        return all(x.dep in ("advmod", "prep") or figure_of(draft, x) for x in after)
    cut = [x for x in parse.children(verb, "ccomp", "xcomp") if x.i > verb.i and x not in after]
    return bool(cut) and not any(x.dep in _OBJECTS for x in after)


def _write_as_active(draft: Draft, clause: Clause, shifted: bool) -> None:
    parse = draft.setting.parse
    verb = parse.tokens[clause.head]
    if not clause.agents or not clause.asserted or clause.negated or clause.tense == "present":
        raise Untellable
    subject = _subject(draft, clause)
    inner, after, _ = _parts(draft, verb, subject)
    _write_subject(draft, parse.tokens[clause.agents[0]], shifted)
    if draft.tokens[-1].pos == "PRON" and draft.text.endswith((" him", " her", " them")):
        raise Untellable
    write(draft, [word for x in inner for word in phrase(draft, x)])
    draft.add(past_of(verb.lemma.lower()) if clause.tense == "past" else f"had {verb.lower}", verb)
    _write_subject(draft, subject, shifted, as_object=True)
    write(draft, [word for x in after for word in phrase(draft, x)], shifted=shifted)
    draft.marks.add("from-passive")


def _write_second(draft: Draft, first: Clause, verb: Token, shifted: bool) -> None:
    parse, clause = draft.setting.parse, draft.setting.clauses.get(verb.i)
    if clause is None or not is_clause(verb) or parse.child(verb, *SUBJECTS) or first.passive or clause.passive:
        raise Untellable
    if (
        (clause.tense, clause.mood) != (first.tense, first.mood)
        or first.negated
        or parse.tokens[verb.i - 1].lower == "there"
    ):
        raise Untellable
    if (verb.i in draft.setting.quotations) != (first.head in draft.setting.quotations):
        raise Untellable
    joiner = next((x for x in parse.children(parse.tokens[first.head], "cc") if x.i > first.head), None)
    draft.add(joiner.lower if joiner and joiner.lower in ("but", "or") else "and")
    _write_predicate(draft, verb, parse.children(verb, *AUXILIARIES), shifted=shifted)
    draft.marks.add("two-verbs")
