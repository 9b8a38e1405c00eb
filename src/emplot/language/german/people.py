"""German names, descriptions and pronouns."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set

from emplot.language.german.names import DETERMINERS, determiner_before, names
from emplot.language.german.nouns import AGREEMENTS, PersonNoun, person_noun
from emplot.language.mention_candidate import (
    GENDERS,
    LETTERS,
    DependencyLabels,
    Determiner,
    MentionCandidate,
    opens_sentence,
    pronouns,
    titles,
    verb_and_subject,
)
from emplot.language.parse import Parse, Token
from emplot.language.words import word_list

RELATIONS = DependencyLabels(
    subjects=frozenset({"sb", "ep"}),
    objects=frozenset({"oa", "da", "oa2"}),
    relative_pronouns=frozenset({"PRELS"}),
    relative_clause="rc",
    conjunct="cj",
)

_ARTICLES = {letter: article for article, letter in AGREEMENTS.items()}
_GRAMMATICAL = {"Gender=Masc": "m", "Gender=Fem": "f", "Gender=Neut": "n"}
_NAMING = frozenset({"heißen", "nennen", "taufen"})
_YOU_VERBS = frozenset({"seid", "habt", "wollt", "sollt", "könnt", "müßt", "müsst", "dürft", "wißt", "wisst", "werdet"})
_APPOSITION_GAP = 3  # Tokens. What the parser joins over a wider gap is mostly a list or an address.
_DEMONSTRATIVE = ("dies", "jene", "derselb", "dieselb", "dasselb", "demselb", "denselb")


def phrases(parse: Parse, spoken: Sequence[bool], figures: Mapping[str, str]) -> list[MentionCandidate]:
    found = list(names(parse))
    named = {i for phrase in found for i in range(phrase.first, phrase.stop)}
    # Capitals inside a sentence show whether this book's people say "Sie" or "Ihr" to each other.
    polite = Counter(
        token.text
        for token in parse.tokens
        if token.text in ("Sie", "Ihr", "Euch") and not opens_sentence(parse, token)
    )
    # "Den Fremden" and "der Alten" may be plurals, but seldom in a book that has "der Fremde" and "die Alte".
    singulars = {
        (parse.tokens[token.i - 1].lower, token.text)
        for token in parse.tokens
        if token.text[0].isupper() and parse.tokens[token.i - 1].lower in AGREEMENTS
    }
    for token in parse.tokens:
        if token.i in named:
            continue
        if token.lower in pronouns("de"):
            phrase = _pronoun(parse, token, spoken[token.i] and polite.total() > 0)
        elif _is_noun(parse, token) and (noun := person_noun(token.text) or _figure(parse, token, figures)):
            phrase = _description(parse, token, noun, singulars)
        else:
            continue
        if phrase:
            found.append(phrase)
    for phrase in found:
        if phrase.kind != "pronoun":
            _equate(parse, phrase)
    return found


def rival(token: Token) -> str:
    if token.pos == "PRON":
        return "p" if token.lower in ("sie", "ihnen", "beide", "alle") else ""
    if token.has("Number=Plur") or token.dep == "cj":
        return "p" + _grammatical(token) * token.has("Number=Sing")
    return _grammatical(token)


def is_past(verb: Token) -> bool:
    return verb.has("Tense=Past")


def described(phrase: MentionCandidate, adjectives: Sequence[str], owner: str | None) -> str:
    article = _ARTICLES[phrase.agreement[0]]
    if owner is None or owner[0].islower() or phrase.words[-1].endswith("e"):
        return " ".join([article, *adjectives, phrase.words[-1]])
    strong = {"der": "r", "die": "", "das": "s"}[article]
    genitive = owner + ("’" if owner.endswith(("s", "ß", "x", "z")) else "s")
    return " ".join([genitive, *(adjective + strong for adjective in adjectives), phrase.words[-1]])


def _grammatical(token: Token) -> str:
    return next((letter for feature, letter in _GRAMMATICAL.items() if token.has(feature)), "")


def _is_noun(parse: Parse, token: Token) -> bool:
    return token.tag in ("NN", "NE") or (token.text.istitle() and not opens_sentence(parse, token))


def _figure(parse: Parse, token: Token, figures: Mapping[str, str]) -> PersonNoun | None:
    if token.lower not in figures or not (letter := _grammatical(token)) or token.has("Number=Plur"):
        return None
    return PersonNoun(token.text, figures[token.lower], _ARTICLES[letter], None)


def _pronoun(parse: Parse, token: Token, may_be_polite: bool) -> MentionCandidate | None:
    tokens, word, impersonal = parse.tokens, token.lower, word_list("de", "impersonal-verbs")
    person, agreement, use = pronouns("de")[word]
    possessive = use == "possessive" or token.tag == "PPOSAT"
    if (use == "pointing" and token.tag != "PDS") or (use == "possessive" and token.pos in ("AUX", "VERB", "NOUN")):
        return None
    if word == "es" and token.dep in RELATIONS.subjects and tokens[token.head].lower in impersonal:
        return None
    capital = token.text[0].isupper()
    surely_polite = capital and not opens_sentence(parse, token)
    plural_subject = token.dep == "sb" and _is_plural_verb(tokens[token.head])
    if use == "polite":
        if not (surely_polite or (capital and may_be_polite)):
            return None
    elif word == "sie" or word.startswith("ihr"):
        opening = word != "sie" or plural_subject or _is_plural_verb(tokens[min(token.i + 1, len(tokens) - 1)])
        if surely_polite or (capital and may_be_polite and opening):
            person, agreement = 2, ""
        elif (word == "sie" and plural_subject) or (word == "ihr" and not possessive and _is_you_plural(parse, token)):
            return None
    elif use == "pointing" and (plural_subject or (word == "die" and token.dep != "sb" and token.has("Number=Plur"))):
        return None
    phrase = MentionCandidate(kind="pronoun", first=token.i, stop=token.i + 1, head=token.i, form=word, person=person)
    phrase.agreement, phrase.pointing, phrase.doubtful = agreement, use == "pointing", person == 3
    if possessive:
        phrase.role = "possessor"
    singular_subject = token.dep == "sb" and tokens[token.head].tag.endswith("FIN")
    phrase.maybe_plural = agreement == "f" and not singular_subject and (word != "ihr" or possessive)
    phrase.maybe_empty = word == "es" and (
        token.dep in ("ep", "ph") or parse.child(token, "re") is not None or tokens[token.head].lemma == "sein"
    )
    return phrase


def _is_plural_verb(verb: Token) -> bool:
    """The ending is surer than the tagger, which guesses from the pronoun."""
    if verb.tag.endswith("PP") and "ge" in verb.lower[:-4]:
        return False
    if not verb.tag.startswith("V") or verb.lower.endswith(("schien", "sann", "gann", "rann", "wann", "kann", "spann")):
        return False
    return verb.lower.endswith(("en", "ln", "rn", "sind", "tun", "hn"))


def _is_you_plural(parse: Parse, token: Token) -> bool:
    verb = parse.tokens[token.head]
    beside = {parse.tokens[i].lower for i in (token.i - 1, token.i + 1) if i < len(parse.tokens)}
    return not beside.isdisjoint(_YOU_VERBS) or (
        token.dep == "sb" and (verb.has("Person=2") or verb.lower in _YOU_VERBS)
    )


def _description(
    parse: Parse, token: Token, noun: PersonNoun, singulars: Set[tuple[str, str]]
) -> MentionCandidate | None:
    tokens = parse.tokens
    opener = determiner_before(tokens, token.i)
    far = next((x.i for x in parse.children(token, "nk") if x.tag in DETERMINERS and x.i < token.i), None)
    first = token.i
    while first > 0 and tokens[first - 1].tag == "ADJA":
        first -= 1
    nearest = far if opener is None else opener
    determiner, owner = _determiner(tokens, nearest, first)
    word = "" if nearest is None else tokens[nearest].lower
    article = _singular_article(token, noun, word or tokens[first].lower * (first < token.i), singulars)
    if article is None or (noun.word == "Fremde" and word == "der" and tokens[first - 2].lower in ("in", "aus")):
        return None
    if determiner == "none":
        before = tokens[first - 1 - (tokens[first - 1].text in titles("de") or tokens[first - 1].lower == "du")]
        alone = before.pos == "PUNCT" and tokens[min(token.i + 1, len(tokens) - 1)].pos == "PUNCT"
        if noun.sort in ("anyone", "young", "beast") or not (alone or (noun.sort == "kin" and token.dep == "sb")):
            return None
    gender = noun.gender if noun.article else GENDERS[AGREEMENTS[article]]
    phrase = MentionCandidate(kind="description", first=first, stop=token.i + 1, head=token.i, form="", gender=gender)
    if opener is not None and determiner != "possessive" and tokens[opener].tag != "APPRART":
        phrase.first = opener
    phrase.noun, phrase.sort, phrase.words = noun.word.lower(), noun.sort, (noun.word,)
    phrase.genus, phrase.listed = (noun.genus or noun.word).lower(), person_noun(token.text) is not None
    # "Wie ein Dieb" and "kein Mensch" refer to nobody.
    phrase.predicate = determiner == "indefinite" and (
        word.startswith(("kein", "jede", "welch")) or tokens[phrase.first - 1].lower in ("wie", "solch")
    )
    adjectives = (_weak(adjective.lower) for adjective in tokens[first : token.i])
    phrase.adjectives = tuple(word for word in adjectives if word not in word_list("de", "idle-adjectives"))
    phrase.agreement = AGREEMENTS[article] + LETTERS[gender] * (LETTERS[gender] != AGREEMENTS[article])
    phrase.determiner, phrase.owner = determiner, owner
    if noun.word in ("Mann", "Frau", "Weib") and determiner == "possessive":
        phrase.sort = "kin"
    if owner is None and noun.sort == "kin" and (whose := parse.child(token, "ag")):
        phrase.owner = whose.i
    phrase.form = described(phrase, phrase.adjectives[-1:], None)
    if token.dep == "ag":
        phrase.role = "possessor"
    return phrase


def _determiner(tokens: Sequence[Token], opener: int | None, first: int) -> tuple[Determiner, int | None]:
    if opener is None:
        before = tokens[first - 1]
        genitive = first > 0 and before.text[0].isupper() and before.text.endswith("s") and before.tag in ("NE", "NN")
        return ("possessive", before.i) if genitive else ("none", None)
    word = tokens[opener].lower
    if tokens[opener].tag == "PPOSAT":
        return "possessive", opener
    definite = tokens[opener].tag == "APPRART" or word.startswith(("d", *_DEMONSTRATIVE))
    return ("definite" if definite else "indefinite"), None


def _singular_article(token: Token, noun: PersonNoun, opener: str, singulars: Set[tuple[str, str]]) -> str | None:
    """The noun's article in the nominative, or None if it is a plural here."""
    feminine_or_plural = opener.endswith("e")
    if not noun.article:
        if noun.ending:
            article = "die" if opener.endswith("r") else "der"
            singular = not token.has("Number=Plur") or (article, noun.word) in singulars
            return article if opener.endswith(("m", "es")) or (opener.endswith(("en", "r")) and singular) else None
        return "die" if feminine_or_plural else "der" if opener.endswith("er") else None
    if noun.article == "die":
        return "die"
    if (
        feminine_or_plural
        or opener in ("zwei", "drei", "beiden", "allen")
        or (noun.article == "das" and opener == "der")
    ):
        return None
    if noun.ending in ("n", "en"):
        weak = opener.endswith(("m", "es")) or opener == "einen" or token.has("Number=Sing")
        weak = weak or (opener == "den" and noun.word.endswith("e") and ("der", noun.word) in singulars)
        return noun.article if weak and noun.article == "der" and not opener.endswith("er") else None
    if noun.ending == "e" and not opener.endswith("m"):
        return None
    if noun.article == "das" and opener.endswith("en"):
        return None
    return noun.article


def _weak(adjective: str) -> str:
    return adjective[:-1] if adjective.endswith(("en", "em", "er", "es")) else adjective


def _equate(parse: Parse, phrase: MentionCandidate) -> None:
    """Note whom apposition, "sein" or a verb of naming makes the phrase the same as."""
    tokens = parse.tokens
    token = tokens[phrase.head]
    above, before = tokens[token.head], tokens[max(phrase.first - 1, 0)]
    clause = verb_and_subject(parse, token, RELATIONS)
    if phrase.predicate:
        return
    if phrase.kind == "name" and before.lower in ("namens", "genannt") and phrase.first > 1:
        phrase.same_as = before.i - 1 - (tokens[before.i - 1].text == ",")
        phrase.renames = True
    elif phrase.kind == "name" and before.tag == "NN" and phrase.role != "possessor" and token.dep in ("nk", "app"):
        phrase.same_as = before.i
    elif token.dep == "app":
        phrase.same_as = above.i if 0 <= phrase.first - above.i <= _APPOSITION_GAP else None
    elif above.lemma in _NAMING and phrase.kind == "name" and token.dep != "sb" and clause:
        named = next((x for x in reversed(list(parse.children(above, "oa"))) if x.i < phrase.first), None)
        phrase.same_as = (named if named and above.lemma != "heißen" else clause[1]).i
        phrase.agreement += "n" * (tokens[phrase.same_as].lower == "es" and "n" not in phrase.agreement)
    elif token.dep == "pd" and clause:
        phrase.predicate = phrase.kind == "description" and clause[1].lower not in ("es", "das")
        denied = parse.child(above, "ng") or tokens[phrase.first].lower.startswith("kein")
        if not denied and clause[1].lower != "es":
            phrase.same_as = clause[1].i
