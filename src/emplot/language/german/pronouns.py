"""Writing German words into an event, with names in the place of pronouns that would point outside it."""

import re
from collections.abc import Sequence

from emplot.language.german.clauses import coordinated, is_finite, is_subjunctive, is_verb, subject_of, verb_chain
from emplot.language.german.forms import Case, article_of, declined, is_present, subjunctive, third_person
from emplot.language.german.trimming import opens_clause
from emplot.language.parse import Token
from emplot.language.retelling import Draft, Figure, Untellable, with_commas

_OBLIQUE: dict[str, Case] = {"ihn": "Acc", "mich": "Acc", "dich": "Acc"}
_OBLIQUE |= {"ihm": "Dat", "mir": "Dat", "dir": "Dat", "ihnen": "Dat"}
_THIRD_PERSON = frozenset({"er", "ihn", "ihm", "sie", "es", "ihnen", "ihr", "sein"})
_FORMS = {
    "male": {"Nom": "er", "Acc": "ihn", "Dat": "ihm", "Gen": "sein"},
    "female": {"Nom": "sie", "Acc": "sie", "Dat": "ihr", "Gen": "ihr"},
    "neuter": {"Nom": "es", "Acc": "es", "Dat": "ihm", "Gen": "sein"},
    "plural": {"Nom": "sie", "Acc": "sie", "Dat": "ihnen", "Gen": "ihr"},
}
_POSSESSIVE = re.compile(r"(mein|dein|sein|ihr|unse?r|eue?r)(e[mnrs]?)?")
_DEFINITE = {"e": "die", "em": "dem", "en": "den", "er": "der", "es": "des"}


def figure_of(draft: Draft, token: Token) -> Figure | None:
    """Whom a pronoun, or the head of a name or description, stands for."""
    if reference := draft.setting.references.get(token.i):
        return reference.figure
    plural = token.lower in ("wir", "uns") or token.lower.startswith("uns") or token.has("Number=Plur")
    return draft.setting.group(token) if plural and token.tag in ("PPER", "PRF") else None


def write(draft: Draft, words: Sequence[Token], *, reported: bool = False) -> None:
    """Add the words in the book's order. `reported` puts the present tense into the subjunctive."""
    parse, kept = draft.setting.parse, {word.i for word in words}
    clauses = [[x.i for x in parse.subtree(word) if x.i in kept] for word in words if opens_clause(draft, word)]
    edges = {clause[0] for clause in clauses} | {min((i for i in kept if i > c[-1]), default=-1) for c in clauses}
    owners: dict[int, Figure] = {}
    for token in with_commas(parse, words):
        if token.i in edges and draft.text and not draft.text.endswith((",", " und", " oder")) and token.dep != "cd":
            draft.add(",", glued=True)
        if token.tag == "PPOSAT":
            _write_possessive(draft, token, owners)
        elif token.tag in ("PPER", "PRF") or token.text == "'s":
            _write_pronoun(draft, token)
        elif token.tag in ("PDS", "PPOSS") and not parse.child(token, "rc", "re"):
            _write_demonstrative(draft, token)
        elif token.tag == "PDAT" and token.lower.startswith("dies") and token.lower[4:] in _DEFINITE:
            neuter = token.lower == "dieses" and not token.has("Case=Gen")
            draft.add("das" if neuter else _DEFINITE[token.lower[4:]], token)
        elif is_finite(token):
            draft.add(finite_form(draft, token, reported=reported), token)
        elif token.tag == "ADJA" and any(noun > token.i for noun in owners) and token.lower.endswith(("er", "es")):
            draft.add(token.text[:-1], token)
        else:
            draft.copy(token)
            if reference := draft.setting.references.get(token.i):
                draft.name(reference.figure)
            if token.tag == "PROAV" and not parse.child(token, "re"):
                if not any(
                    x.pos == "NOUN" and x.dep != "sb" and x.i not in draft.setting.references for x in draft.tokens
                ):
                    raise Untellable
                draft.marks.add("points-back")
        if token.i in owners:
            draft.add(declined(owners[token.i], "Gen"))


def finite_form(draft: Draft, verb: Token, *, reported: bool) -> str:
    """The verb for a subject that is now in the third person."""
    subject = subject_of(draft.setting.parse, verb)
    person = subject.lower if subject else ""
    addressed = subject is not None and (person in ("du", "ihr") or _is_polite(draft, subject))
    if is_subjunctive(verb) or not is_present(verb):
        if addressed or verb.lower.endswith("st"):
            raise Untellable
        return draft.spelling(verb)
    if verb.lower.endswith(("en", "rn", "ln", "sind", "tun", "thun")) and not addressed:
        return "seien" if reported and verb.lower == "sind" else draft.spelling(verb)
    if reported:
        return subjunctive(verb)
    return third_person(verb) if addressed or person == "ich" else draft.spelling(verb)


def _is_polite(draft: Draft, token: Token) -> bool:
    reference, quotation = draft.setting.references.get(token.i), draft.setting.quotations.get(token.i)
    capital = token.text.startswith(("Sie", "Ihnen", "Ihr"))
    return capital and quotation is not None and reference is not None and reference.figure == quotation.addressee


def _forms(figure: Figure) -> dict[str, str] | None:
    by_article = {"der": "male", "die": "female", "das": "neuter"}.get(article_of(figure) or "")
    return _FORMS.get("plural" if figure.plural else by_article or figure.gender or "")


def _case(token: Token) -> Case:
    if token.dep == "sb":
        return "Nom"
    return _OBLIQUE.get(token.lower, "Dat" if token.lower == "ihr" or token.has("Case=Dat") else "Acc")


def _own_subject(draft: Draft, token: Token) -> Token | None:
    parse = draft.setting.parse
    verb = next((above for above in parse.ancestors(token) if is_verb(above)), None)
    return subject_of(parse, verb_chain(parse, verb)[-1]) if verb else None


def _write_pronoun(draft: Draft, token: Token) -> None:
    figure, case, subject = figure_of(draft, token), _case(token), _own_subject(draft, token)
    third = token.lower in _THIRD_PERSON and not _is_polite(draft, token)
    same = figure is not None and subject is not None and subject is not token and figure_of(draft, subject) == figure
    own = figure is not None and draft.named[:1] == [figure] and token.dep != "sb" and "," not in draft.text
    if token.lower == "sich" or ((same or own) and not third):
        draft.add("sich", token)
    elif figure is None:
        _write_thing(draft, token)
    elif same:
        raise Untellable  # "Er sah ihn" is not about one man twice, so one of the two was resolved wrongly.
    elif draft.is_clear(figure) and (third or _forms(figure)):
        draft.add(token.lower if third else (_forms(figure) or {})[case], token)
    else:
        draft.add(declined(figure, case), token)
        kind = token.lower if third else "speaker"
        draft.marks.add("group" if figure.plural else f"named={kind}" if draft.named else f"opens={kind}")
        draft.name(figure)


def _write_demonstrative(draft: Draft, token: Token) -> None:
    if token.i not in draft.setting.references or token.tag == "PPOSS":
        raise Untellable
    figure = draft.setting.references[token.i].figure
    draft.add(declined(figure, _case(token)), token)
    draft.name(figure)


def _agrees(noun: Token, pronoun: str) -> bool:
    if noun.has("Number=Plur"):
        return pronoun in ("sie", "ihnen", "ihr")
    genders = {"er": "M", "ihn": "M", "es": "N", "'s": "N", "sie": "F", "ihr": "F", "ihm": "MN", "sein": "MN"}
    return any(noun.has(f"Gender={letter}") for letter in genders.get(pronoun, ""))


def _write_thing(draft: Draft, token: Token) -> None:
    """Keep a pronoun whose noun the event has. In "nahm den Ring und verkaufte ihn", repeat the object before."""
    parse, subject = draft.setting.parse, _own_subject(draft, token)
    nouns = [x for x in draft.tokens if x.pos in ("NOUN", "PROPN") and x is not subject]
    if any(_agrees(noun, token.lower) for noun in nouns) or (token.dep in ("ep", "ph") and draft.tokens):
        draft.add("es" if token.text == "'s" else token.lower, token)
        return
    verb = parse.tokens[token.head]
    for earlier in coordinated(parse, verb)[1:] if token.dep == "oa" else ():
        thing = parse.child(earlier, "oa")
        if thing and thing.pos == "NOUN" and _agrees(thing, token.lower):
            article = {"ihn": "den", "sie": "die"}.get(token.lower, "das")
            draft.add(f"{article} {draft.spelling(thing)}", token)
            draft.marks.add("thing")
            draft.borrowed.append(thing)
            return
    raise Untellable


def _write_possessive(draft: Draft, token: Token, owners: dict[int, Figure]) -> None:
    """ "seinem Haus" stays, or becomes "Hänsels Haus" or "dem Haus des Wolfs"; `owners` notes what follows a noun."""
    parse, match = draft.setting.parse, _POSSESSIVE.fullmatch(token.lower)
    if match is None:
        raise Untellable
    stem, ending = match.group(1), match.group(2) or ""
    subject, reference = _own_subject(draft, token), draft.setting.references.get(token.i)
    third = stem in _THIRD_PERSON and not _is_polite(draft, token)
    figure = reference.figure if reference else None
    if figure is None:
        if subject and subject.lower == "wir" and stem.startswith("uns") and draft.named:
            draft.add(f"ihr{ending}", token)
        elif third and subject in draft.tokens and subject.i not in draft.setting.references:
            draft.copy(token)
        else:
            raise Untellable
        return
    forms = _forms(figure)
    if draft.is_clear(figure) and (third or forms):
        draft.add(token.lower if third else (forms or {})["Gen"] + ending, token)
        return
    # The words of a prepositional phrase all hang from the preposition, so the noun is found by its place.
    noun = next((word for word in parse.tokens[token.i + 1 : token.i + 4] if word.tag != "ADJA"), token)
    if noun.tag != "NN":
        raise Untellable
    draft.marks.add("named=owner")
    draft.name(figure)
    if article_of(figure) is None and noun.i == token.i + 1 and not noun.has("Case=Gen"):
        draft.add(declined(figure, "Gen"), token)
    else:
        draft.add(_DEFINITE.get(ending) or ("der" if noun.has("Gender=Masc") else "das"), token)
        owners[noun.i] = figure
