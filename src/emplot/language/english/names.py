"""Runs of capitalised words that may be the name of someone. The narrative stage sorts out the places."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace

from emplot.language.english.words import WORDS
from emplot.language.mention_candidate import MentionCandidate, opens_sentence
from emplot.language.parse import Parse, Token

_NAME_CLASSES = frozenset({"PROPN", "NOUN", "ADJ", "X", "INTJ", "VERB", "ADV"})
_SAINTS = frozenset({"St", "Saint"})  # Part of a surname too: St. Clair.
_NUMERAL = re.compile(r"[IVXL]+")
_OFTEN = 5  # So many uses without an article make a name of what looks like a plural (Monks).
_TITLE_REACH = 150  # Tokens.
_LONGEST_NAME = 7  # Tokens. Longer runs of capitals are headings.


def find_names(parse: Parse, nouns: Set[str]) -> Iterator[MentionCandidate]:
    """The candidates for names, in order.

    `nouns` are the nouns for people. After an article they make a description (the Mock Turtle), not a name.
    """
    tokens = parse.tokens
    runs = list(_runs(parse))
    articled, bare = Counter[str](), Counter[str]()
    for run in runs:
        # "Wolf!" as an address has no article, whether it is a name or a noun.
        if _article(tokens, run[0].i):
            articled[run[-1].lower] += 1
        elif run[-1].dep in ("nsubj", "dobj", "pobj", "poss", "nsubjpass"):
            bare[run[-1].lower] += 1
    common = {token.text for token in tokens if token.text in nouns and tokens[token.i - 1].lower == "the"}
    bearers: dict[str, MentionCandidate] = {}
    for run in runs:
        name = _name(tokens, run)
        if name is None:
            yield from _by_title_alone(tokens, run, bearers)
            continue
        last, article = run[-1].lower, _article(tokens, run[0].i)
        if name.titles:
            if article and last in nouns and articled[last] > bare[last]:
                continue
            # "Sir Minister" and "Lady Queen" are ways to address the minister and the queen.
            if last in nouns and (last in common or articled[last]) and bare[last] <= articled[last]:
                continue
        elif last in nouns:
            alone = len(name.words) == 1 and name.words[0] in WORDS.titles
            if alone or (article and name.words[0] not in WORDS.given_names):
                continue
            if len(name.words) == 1 and articled[last] >= bare[last] and name.words[0] not in WORDS.given_names:
                continue
        elif article and bare[last] <= articled[last] and name.words[0] not in WORDS.given_names:
            continue
        plural = last == "children" or last[:-1] in nouns or last[:-1].title() in WORDS["not-names"]
        plural = plural and bare[last] < _OFTEN
        if (run[-1].tag == "NNPS" and article) or (last.endswith(("s", "ren")) and plural and not name.titles):
            continue
        bearers.update((title.standing, name) for title in name.titles)
        yield name


def _by_title_alone(
    tokens: Sequence[Token], run: list[Token], bearers: Mapping[str, MentionCandidate]
) -> Iterator[MentionCandidate]:
    """In "said Madame" the title stands for whoever has just borne it."""
    word = run[0]
    title = WORDS.titles.get(word.text) if len(run) == 1 and word.dep in ("nsubj", "dobj") else None
    bearer = bearers.get(title.standing) if title and title.standing in ("mister", "married", "unmarried") else None
    if bearer and word.i - bearer.stop <= _TITLE_REACH and not _article(tokens, word.i):
        yield replace(bearer, first=word.i, stop=word.i + 1, head=word.i, role="other")


def _runs(parse: Parse) -> Iterator[list[Token]]:
    """The runs of capitalised words that the book uses as names, with their titles, hyphens and particles."""
    tokens, particles = parse.tokens, WORDS["name-particles"]
    small = Counter(token.text for token in tokens if token.text[0].islower())
    capital = Counter(token.text for token in tokens if token.text[0].isupper() and not opens_sentence(parse, token))

    def is_name_word(token: Token, continues: bool) -> bool:
        word = _plain(token.text)
        if word.rstrip(".") in WORDS.titles or word.rstrip(".") in _SAINTS:
            return word != "M" or continues
        if not word[0].isupper() or token.lower in WORDS.pronouns or not word[-1:].replace(".", "a").isalpha():
            return False
        if _NUMERAL.fullmatch(token.text) or word.endswith("'ll"):
            return False
        if word in WORDS.given_names and token.pos == "PROPN":
            return True
        usual = capital[word] > small[token.lower] and token.pos in _NAME_CLASSES
        if opens_sentence(parse, token) and not continues:
            often = token.pos == "PROPN" and capital[word] * 2 >= small[token.lower]
            return usual or (often and (capital[word] > 0 or not token.text.isupper()))
        return usual or (token.pos == "PROPN" and (continues or not token.text.isupper()))

    run: list[Token] = []
    for token in tokens:
        if run and token.i <= run[-1].i:
            continue
        continues = bool(run) and token.paragraph == run[-1].paragraph
        following = tokens[min(token.i + 1, len(tokens) - 1)]
        if continues and token.text == "-" and following.start == token.end and following.text.isalpha():
            if following.text[0].isupper() or following.pos in ("NOUN", "PROPN", "ADJ"):
                run += [token, following]
                continue
        elif continues and token.text in particles and following.text[0].isupper() and following.pos == "PROPN":
            run.append(token)
            continue
        elif continues and _is_nickname(tokens[token.i : token.i + 4]):
            run += [following, tokens[token.i + 3]]
            continue
        fits = token.text[0].isupper() and is_name_word(token, continues)
        if fits and continues and not _starts_anew(run, token):
            run.append(token)
            continue
        if 0 < len(run) <= _LONGEST_NAME:
            yield run
        run = [token] if fits else []
    if 0 < len(run) <= _LONGEST_NAME:
        yield run


def _is_nickname(tokens: Sequence[Token]) -> bool:
    """As in `John "Stilts" Maddox`, from the first mark on."""
    if len(tokens) < 4 or tokens[0].text not in ('"', "'") or tokens[2].text != tokens[0].text:
        return False
    return tokens[1].text.istitle() and tokens[3].text.istitle()


def _starts_anew(run: Sequence[Token], token: Token) -> bool:
    """In "On Monday Mr. Hyde left" and "told Tom Mary had gone" two names meet."""
    before = _plain(run[-1].text).rstrip(".")
    if before in WORDS.titles or before in _SAINTS:
        return False
    title = WORDS.titles.get(_plain(token.text).rstrip("."))
    return (title is not None and title.standing != "rank") or not WORDS["not-names"].isdisjoint(
        (before, before.removesuffix("s"))
    )


def _name(tokens: Sequence[Token], run: list[Token]) -> MentionCandidate | None:
    while len(run) > 1 and run[0].text in WORDS["epithets"] and run[1].text != "-":
        run = run[1:]
    words = " ".join(_plain(token.text) for token in run).replace(" - ", "-").split()
    form, found = " ".join(words), []
    while len(words) > 1 and (title := WORDS.titles.get(words[0].rstrip("."))):
        found.append(title)
        words = words[1:]
    title = WORDS.titles.get(words[0].rstrip("."))
    if (title and title.standing != "rank") or (not found and len(words[-1].rstrip(".")) == 1):
        return None
    gender = next((title.gender for title in found if title.gender), None)
    name = MentionCandidate(kind="name", first=run[0].i, stop=run[-1].i + 1, head=run[-1].i, form=form, gender=gender)
    name.titles, name.words = tuple(found), tuple(words)
    name.head = next((token.i for token in reversed(run) if not name.first <= token.head < name.stop), name.head)
    if name.stop < len(tokens) and tokens[name.stop].tag == "POS":
        name.role = "possessor"
    return name


def _plain(word: str) -> str:
    return word.title() if word.isupper() else word


def _is_label(token: Token) -> bool:
    """As in "the March Hare" and "the North Wind"."""
    return token.dep == "compound" and token.text in WORDS["not-names"]


def _article(tokens: Sequence[Token], first: int) -> bool:
    before = first - 1
    while before > 0 and (tokens[before].pos == "ADJ" or tokens[before].dep == "amod" or _is_label(tokens[before])):
        before -= 1
    return before >= 0 and (tokens[before].lower in ("the", "a", "an") or tokens[before].tag == "PRP$")
