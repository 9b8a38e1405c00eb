"""German names, descriptions and pronouns. The module is a `MentionGrammar`."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set

from emplot.language.german.labels import LABELS
from emplot.language.german.names import DETERMINERS, determiner_before, find_names
from emplot.language.german.nouns import AGREEMENTS, PersonNoun, person_noun
from emplot.language.german.words import WORDS
from emplot.language.mention_candidate import LETTERS, Determiner, MentionCandidate, opens_sentence, verb_and_subject
from emplot.language.parse import Parse, Token
from emplot.language.word_lists import GENDERS

_ARTICLES = {letter: article for article, letter in AGREEMENTS.items()}
_GRAMMATICAL = {"Gender=Masc": "m", "Gender=Fem": "f", "Gender=Neut": "n"}
_NAMING = frozenset({"heißen", "nennen", "taufen"})
_YOU_VERBS = frozenset({"seid", "habt", "wollt", "sollt", "könnt", "müßt", "müsst", "dürft", "wißt", "wisst", "werdet"})
_APPOSITION_GAP = 3  # Tokens. What the parser joins over a wider gap is mostly a list or an address.
_DEMONSTRATIVE = ("dies", "jene", "derselb", "dieselb", "dasselb", "demselb", "denselb")


def find_candidates(parse: Parse, spoken: Sequence[bool], book_nouns: Mapping[str, str]) -> list[MentionCandidate]:
    found = list(find_names(parse))
    named = {i for candidate in found for i in range(candidate.first, candidate.stop)}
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
        if token.lower in WORDS.pronouns:
            candidate = _pronoun(parse, token, spoken[token.i] and polite.total() > 0)
        elif _is_noun(parse, token) and (noun := person_noun(token.text) or _book_noun(parse, token, book_nouns)):
            candidate = _description(parse, token, noun, singulars)
        else:
            continue
        if candidate:
            found.append(candidate)
    for candidate in found:
        if candidate.kind != "pronoun":
            _equate(parse, candidate)
    return found


def distractor_agreement(token: Token) -> str:
    if token.pos == "PRON":
        return "p" if token.lower in ("sie", "ihnen", "beide", "alle") else ""
    if token.has("Number=Plur") or token.dep == "cj":
        return "p" + _grammatical(token) * token.has("Number=Sing")
    return _grammatical(token)


def describe(candidate: MentionCandidate, adjectives: Sequence[str], owner: str | None) -> str:
    article = _ARTICLES[candidate.agreement[0]]
    if owner is None or owner[0].islower() or candidate.words[-1].endswith("e"):
        return " ".join([article, *adjectives, candidate.words[-1]])
    strong = {"der": "r", "die": "", "das": "s"}[article]
    genitive = owner + ("’" if owner.endswith(("s", "ß", "x", "z")) else "s")
    return " ".join([genitive, *(adjective + strong for adjective in adjectives), candidate.words[-1]])


def name_for_pronoun(parse: Parse, pronoun: Token, name: str) -> str | None:
    """None always: a name with an article or a title would have to be declined."""
    return None


def _grammatical(token: Token) -> str:
    return next((letter for feature, letter in _GRAMMATICAL.items() if token.has(feature)), "")


def _is_noun(parse: Parse, token: Token) -> bool:
    return token.tag in ("NN", "NE") or (token.text.istitle() and not opens_sentence(parse, token))


def _book_noun(parse: Parse, token: Token, book_nouns: Mapping[str, str]) -> PersonNoun | None:
    if token.lower not in book_nouns or not (letter := _grammatical(token)) or token.has("Number=Plur"):
        return None
    return PersonNoun(token.text, book_nouns[token.lower], _ARTICLES[letter], None)


def _pronoun(parse: Parse, token: Token, may_be_polite: bool) -> MentionCandidate | None:
    tokens, word, impersonal = parse.tokens, token.lower, WORDS["impersonal-verbs"]
    person, agreement, use = WORDS.pronouns[word]
    possessive = use == "possessive" or token.tag == "PPOSAT"
    if (use == "pointing" and token.tag != "PDS") or (use == "possessive" and token.pos in ("AUX", "VERB", "NOUN")):
        return None
    if word == "es" and token.dep in LABELS.subject and tokens[token.head].lower in impersonal:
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
    candidate = MentionCandidate(
        kind="pronoun", first=token.i, stop=token.i + 1, head=token.i, form=word, person=person
    )
    candidate.agreement, candidate.pointing, candidate.doubtful = agreement, use == "pointing", person == 3
    if possessive:
        candidate.role = "possessor"
    singular_subject = token.dep == "sb" and tokens[token.head].tag.endswith("FIN")
    candidate.maybe_plural = agreement == "f" and not singular_subject and (word != "ihr" or possessive)
    candidate.maybe_empty = word == "es" and (
        token.dep in ("ep", "ph") or parse.child(token, "re") is not None or tokens[token.head].lemma == "sein"
    )
    return candidate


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
        before = tokens[first - 1 - (tokens[first - 1].text in WORDS.titles or tokens[first - 1].lower == "du")]
        alone = before.pos == "PUNCT" and tokens[min(token.i + 1, len(tokens) - 1)].pos == "PUNCT"
        if noun.sort in ("anyone", "young", "beast") or not (alone or (noun.sort == "kin" and token.dep == "sb")):
            return None
    gender = noun.gender if noun.article else GENDERS[AGREEMENTS[article]]
    candidate = MentionCandidate(
        kind="description", first=first, stop=token.i + 1, head=token.i, form="", gender=gender
    )
    if opener is not None and determiner != "possessive" and tokens[opener].tag != "APPRART":
        candidate.first = opener
    candidate.noun, candidate.sort, candidate.words = noun.word.lower(), noun.sort, (noun.word,)
    candidate.genus, candidate.listed = (noun.genus or noun.word).lower(), person_noun(token.text) is not None
    # "Wie ein Dieb" and "kein Mensch" refer to nobody.
    candidate.predicate = determiner == "indefinite" and (
        word.startswith(("kein", "jede", "welch")) or tokens[candidate.first - 1].lower in ("wie", "solch")
    )
    adjectives = (_weak(adjective.lower) for adjective in tokens[first : token.i])
    candidate.adjectives = tuple(word for word in adjectives if word not in WORDS["uninformative-adjectives"])
    candidate.agreement = AGREEMENTS[article] + LETTERS[gender] * (LETTERS[gender] != AGREEMENTS[article])
    candidate.determiner, candidate.owner = determiner, owner
    if noun.word in ("Mann", "Frau", "Weib") and determiner == "possessive":
        candidate.sort = "kin"
    if owner is None and noun.sort == "kin" and (whose := parse.child(token, "ag")):
        candidate.owner = whose.i
    candidate.form = describe(candidate, candidate.adjectives[-1:], None)
    if token.dep == "ag":
        candidate.role = "possessor"
    return candidate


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


def _equate(parse: Parse, candidate: MentionCandidate) -> None:
    """Note whom apposition, "sein" or a verb of naming makes the candidate the same as."""
    tokens = parse.tokens
    token = tokens[candidate.head]
    above, before = tokens[token.head], tokens[max(candidate.first - 1, 0)]
    clause = verb_and_subject(parse, token)
    if candidate.predicate:
        return
    if candidate.kind == "name" and before.lower in ("namens", "genannt") and candidate.first > 1:
        candidate.same_as = before.i - 1 - (tokens[before.i - 1].text == ",")
        candidate.renames = True
    elif (
        candidate.kind == "name" and before.tag == "NN" and candidate.role != "possessor" and token.dep in ("nk", "app")
    ):
        candidate.same_as = before.i
    elif token.dep == "app":
        candidate.same_as = above.i if 0 <= candidate.first - above.i <= _APPOSITION_GAP else None
    elif above.lemma in _NAMING and candidate.kind == "name" and token.dep != "sb" and clause:
        named = next((x for x in reversed(list(parse.children(above, "oa"))) if x.i < candidate.first), None)
        candidate.same_as = (named if named and above.lemma != "heißen" else clause[1]).i
        candidate.agreement += "n" * (tokens[candidate.same_as].lower == "es" and "n" not in candidate.agreement)
    elif token.dep == "pd" and clause:
        candidate.predicate = candidate.kind == "description" and clause[1].lower not in ("es", "das")
        denied = parse.child(above, "ng") or tokens[candidate.first].lower.startswith("kein")
        if not denied and clause[1].lower != "es":
            candidate.same_as = clause[1].i
