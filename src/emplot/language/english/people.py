"""English names, descriptions and pronouns. The module is a `MentionGrammar`."""

from collections.abc import Mapping, Sequence, Set
from functools import cache

from emplot.language.english.names import find_names
from emplot.language.english.words import WORDS
from emplot.language.mention_candidate import LETTERS, Determiner, MentionCandidate, opens_sentence, verb_and_subject
from emplot.language.parse import Parse, Token
from emplot.language.word_lists import GENDERS
from emplot.model.story import Gender

_DEFINITE = frozenset({"the", "this", "that", "yonder"})
_NOBODY = frozenset({"no", "any", "every", "each", "what", "which"})
_COMPARING = frozenset({"like", "as", "than", "such", "what"})
_NAMING = frozenset({"call", "name", "christen", "nickname", "style"})
_GOING_BY = frozenset({"under", "by", "assumed", "took", "taken", "bore"})
_NAMING_AS = frozenset({"known", "introduced"})
_CLAUSES_AFTER_IT = frozenset({"ccomp", "xcomp", "csubj", "attr"})
_MAY_BE_IT = frozenset({"animal", "beast", "thing"})
_SINGULAR_TAGS = frozenset({"NN", "NNP", "NNPS"})  # The listed nouns are singulars, though "Hen" is tagged as a plural.
_APPOSITION_GAP = 3  # Tokens. What the parser joins over a wider gap is mostly a list or an address.
_LONGEST_DESCRIPTION = 6  # Words before the noun.


def find_candidates(parse: Parse, spoken: Sequence[bool], book_nouns: Mapping[str, str]) -> list[MentionCandidate]:
    found = list(find_names(parse, _nouns().keys() | book_nouns.keys()))
    named = {i for candidate in found for i in range(candidate.first, candidate.stop)}
    for token in parse.tokens:
        word = token.lower
        if token.i in named:
            continue
        if word in WORDS.pronouns:
            candidate = _pronoun(parse, token)
        elif (word in _nouns() or word in book_nouns) and token.tag in _SINGULAR_TAGS:
            candidate = _description(parse, token, named, book_nouns)
        else:
            continue
        if candidate:
            found.append(candidate)
    for candidate in found:
        if candidate.kind != "pronoun":
            _equate(parse, candidate)
    return found


def distractor_agreement(token: Token) -> str:
    return "n" if token.tag in ("NN", "NNP") and token.dep != "compound" else ""


def describe(candidate: MentionCandidate, adjectives: Sequence[str], owner: str | None) -> str:
    noun = candidate.words[-1]
    if candidate.determiner == "none" and noun[0].isupper():
        return noun
    return " ".join([f"{owner}'s" if owner else "the", *adjectives, noun])


def name_for_pronoun(parse: Parse, pronoun: Token, name: str) -> str | None:
    if pronoun.lower not in ("him", "her", "his"):
        return None
    if pronoun.tag == "PRP$":
        return f"{name}’s"
    following = parse.tokens[min(pronoun.i + 1, len(parse.tokens) - 1)]
    may_be_possessive = pronoun.lower == "his" or following.pos == "NOUN"
    return None if may_be_possessive else name


@cache
def _nouns() -> dict[str, tuple[str, Gender | None]]:
    rows = WORDS.rows("person-nouns")
    return {noun: (sort, GENDERS[gender]) for sort, gender, *nouns in rows for noun in nouns}


def _pronoun(parse: Parse, token: Token) -> MentionCandidate | None:
    person, agreement, use = WORDS.pronouns[token.lower]
    if token.pos in ("NOUN", "NUM") or (token.text == "I" and _stands_alone(parse, token)):
        return None
    candidate = MentionCandidate(
        kind="pronoun", first=token.i, stop=token.i + 1, head=token.i, form=token.lower, person=person
    )
    candidate.agreement, candidate.gender, candidate.reflexive = agreement, GENDERS.get(agreement), use == "reflexive"
    if use == "possessive" or token.tag == "PRP$":
        candidate.role = "possessor"
    if agreement == "n":
        verb = parse.tokens[token.head]
        candidate.doubtful = True
        candidate.maybe_empty = verb.lemma in ("be", "seem", "appear", "happen") and (
            verb.lemma != "be" or any(child.dep in _CLAUSES_AFTER_IT for child in parse.children(verb))
        )
    return candidate


def _stands_alone(parse: Parse, token: Token) -> bool:
    """Whether "I" is the number of a chapter."""
    return len(parse.sentences[token.sentence]) <= 2 or parse.tokens[token.i - 1].lower in ("chapter", "book", "part")


def _description(parse: Parse, noun: Token, named: Set[int], book_nouns: Mapping[str, str]) -> MentionCandidate | None:
    tokens = parse.tokens
    after = tokens[min(noun.i + 1, len(tokens) - 1)]
    if after.text == "-" or (noun.dep in ("compound", "amod", "nmod") and after.i not in named and after.pos != "PART"):
        return None
    start = noun.i
    while start > 1 and tokens[start - 1].text == "-" and tokens[start - 2].end == tokens[start - 1].start:
        start -= 2
    if start == noun.i and noun.text[0].isupper():
        while start > 0 and start - 1 not in named and _is_capitalised_modifier(parse, tokens[start - 1]):
            start -= 1
    first = start
    while first > max(0, noun.i - _LONGEST_DESCRIPTION) and first - 1 not in named and _modifies(tokens, first - 1):
        first -= 1
    adjectives = tuple(x.lower for x in tokens[first:start] if x.pos == "ADJ" and tokens[x.i - 1].text != "-")
    adjectives = tuple(word for word in adjectives if word not in WORDS["uninformative-adjectives"])
    determiner, owner = _determiner(tokens[first - 1]) if first else ("none", None)
    sort, gender = _nouns().get(noun.lower) or (book_nouns[noun.lower], None)
    if determiner == "none" and (sort in ("anyone", "young", "beast") or not _stands_as_name(parse, noun)):
        return None
    words = " ".join(token.text for token in tokens[start : noun.i + 1]).replace(" - ", "-")
    words = words.title() if words.isupper() else words
    candidate = MentionCandidate(kind="description", first=first, stop=noun.i + 1, head=noun.i, form="", gender=gender)
    candidate.first -= determiner in ("definite", "indefinite")
    epithet, _, last = words.lower().rpartition(" ")
    candidate.epithet, candidate.noun, candidate.genus = epithet, last, noun.lower
    candidate.sort, candidate.words, candidate.adjectives = sort, (words,), adjectives
    # "Like a ghost" and "no man" refer to nobody.
    candidate.predicate = determiner == "indefinite" and (
        tokens[candidate.first].lower in _NOBODY or tokens[candidate.first - 1].lower in _COMPARING
    )
    candidate.determiner, candidate.owner, candidate.listed = determiner, owner, noun.lower in _nouns()
    candidate.agreement = LETTERS[gender] + "n" * (sort in _MAY_BE_IT or (sort == "young" and gender is None))
    candidate.form = describe(candidate, candidate.adjectives[-1:], None)
    if after.tag == "POS":
        candidate.role = "possessor"
    elif after.lower == "of" and sort == "kin" and (whose := parse.child(after, "pobj")):
        candidate.owner = whose.i
    return candidate


def _is_capitalised_modifier(parse: Parse, token: Token) -> bool:
    return (
        token.text.istitle()
        and token.pos in ("PROPN", "NOUN", "ADJ")
        and not (opens_sentence(parse, token) or token.text in WORDS.titles)
    )


def _modifies(tokens: Sequence[Token], i: int) -> bool:
    token = tokens[i]
    if token.dep in ("amod", "compound", "nmod") or token.pos == "ADJ" or token.text == "-":
        return token.head > i or token.pos == "ADJ"
    inside = tokens[token.head].dep == "amod" and token.dep in ("advmod", "npadvmod", "cc")
    return inside or (token.text == "," and tokens[i - 1].dep == "amod")


def _determiner(token: Token) -> tuple[Determiner, int | None]:
    if token.lower in _DEFINITE:
        return "definite", None
    if token.tag == "PRP$" or token.lower in ("her", "thy"):
        return "possessive", token.i
    if token.tag == "POS":
        return "possessive", token.i - 1
    return ("indefinite" if token.tag in ("DT", "WDT") or token.lower == "one" else "none"), None


def _stands_as_name(parse: Parse, noun: Token) -> bool:
    """Whether a noun without an article is used like a name: "Mother said", "Come in, doctor"."""
    after = parse.tokens[min(noun.i + 1, len(parse.tokens) - 1)]
    alone = parse.tokens[noun.i - 1].pos == "PUNCT" and after.pos == "PUNCT" and noun.dep != "conj"
    return noun.text[0].isupper() or noun.dep == "nsubj" or alone


def _equate(parse: Parse, candidate: MentionCandidate) -> None:
    """Note whom apposition, "to be" or a verb of naming makes the candidate the same as."""
    tokens = parse.tokens
    token = tokens[candidate.head]
    above = tokens[token.head]
    if candidate.predicate:
        return
    if token.dep == "appos":
        candidate.same_as = above.i if 0 <= candidate.first - above.i <= _APPOSITION_GAP else None
    elif token.dep == "compound" and candidate.kind == "description":
        candidate.same_as = token.i + 1
    elif verb := _naming_verb(parse, candidate):
        candidate.same_as, candidate.renames = _one_named(parse, verb), candidate.kind == "name"
    elif candidate.kind == "name" and [x.lower for x in tokens[max(candidate.first - 2, 0) : candidate.first]] == [
        "name",
        "of",
    ]:
        # "She went by the name of Polly", but not "in the name of Polly".
        clause = verb_and_subject(parse, token)
        if clause and any(x.lower in _GOING_BY for x in tokens[max(candidate.first - 5, 0) : candidate.first]):
            candidate.same_as, candidate.renames = clause[1].i, True
    elif token.dep == "attr" and (subject := parse.child(above, "nsubj")):
        candidate.predicate = candidate.kind == "description" and subject.lower not in ("it", "that", "this")
        if parse.child(above, "neg") or tokens[candidate.first].lower == "no":
            return
        if subject.lower == "name" and (whose := parse.child(subject, "poss")):
            subject = whose
        if subject.tag in ("WP", "WP$") and above.dep == "relcl":
            subject = tokens[above.head]
        if subject.lower != "it":
            candidate.same_as = subject.i


def _naming_verb(parse: Parse, candidate: MentionCandidate) -> Token | None:
    """The verb in "called Polly" and "known as Polly"."""
    token = parse.tokens[candidate.head]
    above = parse.tokens[token.head]
    if token.dep == "oprd" and above.lemma in _NAMING:
        return above
    verb = parse.tokens[above.head]
    return verb if candidate.kind == "name" and above.lower == "as" and verb.lower in _NAMING_AS else None


def _one_named(parse: Parse, verb: Token) -> int | None:
    if verb.dep in ("acl", "relcl"):
        return verb.head
    if named := parse.child(verb, "dobj", "nsubjpass"):
        return named.i
    # The parser often hangs the participle of "Mrs. Gray, also known as Polly" from the main verb.
    comma = verb.i - 1 - (parse.tokens[verb.i - 1].pos == "ADV")
    return comma - 1 if verb.tag == "VBN" and comma > 0 and parse.tokens[comma].text == "," else None
