"""Retelling a German clause as an event: a main clause in the active voice, and speech as what was said."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from emplot.language.clause import Clause
from emplot.language.german.clauses import coordinated, is_finite, is_subjunctive, is_verb, verb_chain
from emplot.language.german.forms import split_prefix
from emplot.language.german.pronouns import figure_of, finite_form, write
from emplot.language.german.trimming import kept_children, opens_clause, phrase
from emplot.language.parse import Token
from emplot.language.retelling import Draft, Retelling, Setting, Untellable, is_factual, is_framed, shortened
from emplot.language.words import word_list

_OBJECTS = ("oa", "oc", "pd", "op", "og", "cvc")
_NEED_COMPLEMENT = frozenset(
    [
        "sein",
        "haben",
        "machen",
        "geben",
        "nehmen",
        "werden",
        "finden",
        "tun",
        "lassen",
        "bringen",
        "wollen",
        "wissen",
        "sehen",
    ]
)
_HAVE_IN_PAST = {"habe": "hatte", "hab": "hatte", "bin": "war"}


def retellings(setting: Setting, clause: Clause) -> Iterator[Retelling]:
    """The clause alone, and with the verb that is joined to it, as far as either can be told."""
    parse = setting.parse
    chain = verb_chain(parse, parse.tokens[clause.head])
    if not is_factual(setting, clause) or clause.tense is None or clause.passive or not clause.subjects:
        return
    if clause.mood in ("question", "command") or any(link.dep == "cj" for link in chain[:-1]):
        return
    joined = [x for word in (chain[-1], *parse.children(chain[-1], "cd")) for x in parse.children(word, "cj")]
    for second in [None, *joined[:1]]:
        if found := shortened(setting, partial(_write_event, clause=clause, chain=chain, second=second)):
            yield found


def _write_event(draft: Draft, clause: Clause, chain: list[Token], second: Token | None) -> None:
    parse, top = draft.setting.parse, chain[-1]
    subject = parse.tokens[clause.subjects[0]]
    reported = _write_frame(draft, clause, top, subject)
    if clause.role == "relative":
        own = parse.child(top, "sb")
        if not own or own.tag != "PRELS" or subject.i not in draft.setting.references:
            raise Untellable
    _write_subject(draft, subject, top)
    _write_predicate(draft, clause, chain, reported)
    if second:
        _write_second(draft, clause, second, reported)


def _write_frame(draft: Draft, clause: Clause, top: Token, subject: Token) -> bool:
    """Say who spoke, unless it is narration or the speaker's own deed. The answer is whether the speech is reported."""
    quotation = draft.setting.quotations.get(clause.head)
    if quotation is None:
        as_if = draft.setting.parse.tokens[top.i - 1].lower == "als" or any(
            x.lower == "ob" for x in draft.setting.parse.children(top)
        )
        if as_if or is_subjunctive(top) or (clause.role == "main" and is_framed(draft.setting, top)):
            raise Untellable
        return False
    if quotation.speaker is None or clause.role != "main":
        raise Untellable
    before = draft.setting.parse.tokens[top.i - 1]
    if subject.i == top.i + 1 and (before.pos == "PUNCT" or before.sentence != top.sentence):
        raise Untellable  # With its verb first, it asks or bids: "Weißt du was", "Hören Sie".
    if subject.lower == "ich" and clause.asserted and clause.tense != "present":
        draft.marks.add("own-words")
        return False
    draft.add(f"{quotation.speaker.name} sagte,")
    draft.name(quotation.speaker)
    draft.agent = quotation.speaker.id
    draft.marks.add(f"said={clause.mood}")
    return True


def _write_subject(draft: Draft, subject: Token, top: Token) -> None:
    parse, figure = draft.setting.parse, figure_of(draft, subject)
    reference = draft.setting.references.get(subject.i)
    if figure is None and subject.pos not in ("NOUN", "PROPN"):
        raise Untellable
    plural_verb = top.lower.endswith(("en", "rn", "ln", "sind")) and not top.lower.endswith("schien")
    several = (figure.plural if figure else subject.has("Number=Plur")) or parse.child(subject, "cd", "cj")
    if plural_verb != bool(several) and subject.text != "Sie":
        raise Untellable
    if subject.has("Case=Acc") or subject.has("Case=Dat") or subject.has("Case=Gen"):
        draft.marks.add("subject-case")
    if subject.head != top.i:
        draft.marks.add("carried-subject")
    draft.agent = draft.agent or (figure.id if figure else None)
    draft.marks.add(f"subject={reference.kind if reference else subject.tag}")
    owned = any(child.tag == "PPOSAT" or child.dep == "ag" for child in parse.children(subject))
    if reference and reference.kind != "pronoun" and not several and not owned:
        # The cast's name, so that a figure is called the same in every event.
        if reference.stands_for_itself:
            write(draft, parse.tokens[reference.tokens.start : reference.tokens.stop])
        else:
            draft.add(reference.figure.name, subject)
        draft.name(reference.figure)
    else:
        words = phrase(draft, subject)
        broken = any(word.tag == "ADJA" and after.i > word.i + 2 for word, after in pairwise(words))
        if broken or any(word.dep == "rc" for word in words):  # "ein altes, [dem Grafen] gehöriges Haus"
            raise Untellable
        write(draft, words)


def _write_predicate(draft: Draft, clause: Clause, chain: list[Token], reported: bool) -> None:
    """The finite verb, then the rest in the book's order, with what stood before the verb moved behind it."""
    parse, top = draft.setting.parse, chain[-1]
    skipped = ("sb", "cp", "cd", "cj", "ep", "ph")
    parts = [x for link in chain for x in kept_children(draft, link) if x.dep not in skipped and x not in chain]
    _check_complete(draft, clause, parts)
    verb_last = clause.role != "main"
    fronted = [] if verb_last else [x for x in parts if x.i < top.i]
    if any(x.tag.startswith(("PW", "PREL")) for part in parts for x in phrase(draft, part)[:2] if not is_verb(part)):
        raise Untellable
    if any(x.i < top.i for x in chain[:-1]) and not verb_last:
        raise Untellable
    finite, prefix = finite_form(draft, top, reported=reported), ""
    if "own-words" in draft.marks:
        finite = _HAVE_IN_PAST.get(top.lower, finite)
    if verb_last:
        finite, prefix = split_prefix(finite)
        draft.marks.add("reordered")
    draft.add(finite, top)

    rest = [x for x in parts if x not in fronted]
    closing = min(
        [x.i for x in [*chain[:-1], *parse.children(top, "svp")]] or [top.i if verb_last else len(parse.tokens)]
    )
    trailing = [x for x in rest if opens_clause(draft, x) and (x.i > closing or closing == len(parse.tokens))]
    small = [x for x in rest if x.tag == "PRF" or (x.tag == "PPER" and x.dep == "da")] if fronted else []
    late = [x for x in fronted if x.dep in ("pd", "op", "cvc")]
    early = [x for x in fronted if x not in late and not is_verb(x)]
    middle = [x for x in rest if x not in small and x not in trailing]
    if fronted:
        draft.marks.add("reordered")
    for group in (small, early):
        write(draft, _words(draft, group), reported=reported)
    words = sorted([*_words(draft, middle), *chain[:-1]], key=lambda word: word.i)
    write(draft, [word for word in words if word.i < closing], reported=reported)
    write(draft, _words(draft, late), reported=reported)
    if prefix:
        draft.add(prefix)
    write(draft, [word for word in words if word.i >= closing], reported=reported)
    for side in [*trailing, *(x for x in fronted if is_verb(x))]:
        if not draft.text.endswith(","):
            draft.add(",", glued=True)
        write(draft, phrase(draft, side), reported=reported)


def _words(draft: Draft, heads: list[Token]) -> list[Token]:
    return [word for head in heads for word in phrase(draft, head)]


def _check_complete(draft: Draft, clause: Clause, parts: list[Token]) -> None:
    objects = [x for x in parts if x.dep in _OBJECTS and x.tag != "PRF"]
    if not objects:
        placed = any(x.pos == "ADP" for x in parts)
        verb = draft.setting.parse.tokens[clause.head]
        cut = verb.tag.startswith("VM") or any(x.i > verb.i for x in draft.setting.parse.children(verb, "oc", "re"))
        if cut or clause.verb in word_list("de", "hollow-verbs") or (clause.verb in _NEED_COMPLEMENT and not placed):
            raise Untellable
        draft.marks.add("no-object")
    if sum(x.dep == "oa" for x in objects) > 1:
        draft.marks.add("two-objects")


def _write_second(draft: Draft, first: Clause, top: Token, reported: bool) -> None:
    parse, setting = draft.setting.parse, draft.setting
    if not is_finite(top) or parse.child(top, "sb") or first.role != "main" or len(coordinated(parse, top)) < 2:
        raise Untellable
    chains = (verb_chain(parse, word) for word in parse.subtree(top) if word.i in setting.clauses)
    chain = next((links for links in chains if links[-1] is top), None)
    clause = setting.clauses[chain[0].i] if chain else None
    if not chain or not clause or clause.passive or clause.mood != first.mood:
        raise Untellable
    if (top.i in setting.quotations) != (first.head in setting.quotations) or "," in draft.text.rpartition("sagte,")[2]:
        raise Untellable
    joiner = parse.tokens[top.head].lower
    if joiner in ("aber", "sondern"):
        draft.add(",", glued=True)
    draft.add(joiner if joiner in ("aber", "sondern", "oder") else "und")
    _write_predicate(draft, clause, chain, reported)
    draft.marks.add("two-verbs")
