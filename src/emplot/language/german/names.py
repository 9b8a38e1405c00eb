"""German names. Every noun has a capital, so a name is known by how the whole book uses the word."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress

from emplot.language.german.nouns import AGREEMENTS, person_noun
from emplot.language.german.words import WORDS
from emplot.language.mention_candidate import LETTERS, MentionCandidate, opens_sentence
from emplot.language.parse import Parse, Token
from emplot.language.word_lists import GENDERS, Honorific

DETERMINERS = frozenset({"ART", "APPRART", "PPOSAT", "PDAT", "PIAT", "PWAT", "CARD"})

_CASE_ENDINGS = ("s", "'s", "ens", "ns", "en", "n")
_DIMINUTIVES = ("chen", "lein", "li")
_INITIAL = re.compile(r"[A-ZÄÖÜ]\.+")
_CIPHER = re.compile(r"[A-ZÄÖÜ][.*]*")
_ELIDED = re.compile(r"[dl]'[A-ZÄÖÜ]")
_COUNTING = ("ein", "kein", "jede", "viel", "zwei", "drei", "all", "manch", "sein", "ihr")
_MASCULINE = frozenset({"der", "dem", "den"})
_NEUTER = frozenset({"das", "ins", "aufs", "ans", "ums", "dieses", "im", "am"})
_NOUN_SUFFIXES = ("ung", "heit", "keit", "schaft", "ungen", "tion", "nis")


def find_names(parse: Parse) -> Iterator[MentionCandidate]:
    """The candidates for names, in order, each with its titles and in the nominative."""
    tokens, particles = parse.tokens, WORDS["name-particles"]
    bases = _name_words(parse)
    # As in "Karl der Kahle". Once, it may be two people who meet.
    bynames = Counter(
        (tokens[x.i - 1].text, tokens[x.i + 1].text)
        for x in tokens[1:-1]
        if x.text in _MASCULINE and tokens[x.i - 1].text in WORDS.given_names
    )
    stop = 0
    for token in tokens:
        if token.i >= stop and _is_cipher(tokens, token):
            stop = token.i + 1
            yield _name(parse, [token], {token.text: token.text[0] + "."})
        if token.i < stop or token.text not in bases or _is_noun_here(tokens, token):
            continue
        stop = token.i + 1
        while stop < len(tokens) and tokens[stop].paragraph == token.paragraph:
            if _is_genitive(tokens[stop - 1], bases):
                break
            byname = (
                tokens[stop].text in _MASCULINE
                and stop + 1 < len(tokens)
                and bynames[tokens[stop - 1].text, tokens[stop + 1].text] > 1
            )
            step = 1 + ((tokens[stop].text in particles or byname) and stop + 1 < len(tokens))
            step += step == 2 and tokens[stop + 1].text == "der" and stop + 2 < len(tokens)
            following = tokens[stop + step - 1]
            if following.text not in bases or not _belong_together(tokens[stop - 1], following, step):
                break
            stop += step
        yield _name(parse, tokens[token.i : stop], bases)


def _is_cipher(tokens: Sequence[Token], token: Token) -> bool:
    """Whether a letter stands for a name that the author withholds: "Graf F...", "Frau von G."."""
    if not _CIPHER.fullmatch(token.text) or _title_before(tokens, token.i) is None:
        return False
    following = tokens[min(token.i + 1, len(tokens) - 1)]
    return following.tag != "NE" or following.sentence != token.sentence


def determiner_before(tokens: Sequence[Token], i: int) -> int | None:
    """The article or the like that opens the noun's phrase."""
    before = i - 1
    while before > 0 and (
        tokens[before].tag == "ADJA"
        or (tokens[before].tag in ("ADJD", "ADV") and tokens[before + 1].tag == "ADJA" and tokens[before].head < i)
        or (tokens[before].text in (",", "und") and tokens[before - 1].tag == "ADJA")
    ):
        before -= 1
    return before if before >= 0 and tokens[before].tag in DETERMINERS else None


def _uses(parse: Parse) -> dict[str, Counter[str]]:
    """For each capitalised word, how often the book uses it in each of the ways that `_ways_of_use` tells apart."""
    small = {token.text for token in parse.tokens if token.text[0].islower()}
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for token in parse.tokens:
        word = token.text
        if not (word[0].isupper() and word[-1].isalpha()) or len(word) < 2 or word in WORDS.titles:
            continue
        opening = opens_sentence(parse, token)
        if token.tag not in ("NE", "NN") and (opening or token.tag in ("PPER", "PPOSAT", "ADJA")):
            continue
        if opening and token.lower in small and word not in WORDS.given_names:
            continue
        ways = _ways_of_use(parse.tokens, token, opening=opening) | {"small": token.lower in small}
        uses[word].update(compress(ways, ways.values()))
    return uses


def _ways_of_use(tokens: Sequence[Token], token: Token, *, opening: bool) -> dict[str, bool]:
    """What this one use of a word says for or against its being a name. `opening` says that it opens its sentence."""
    before, after = tokens[token.i - 1], tokens[min(token.i + 1, len(tokens) - 1)]
    opener = determiner_before(tokens, token.i)
    determiner = "" if opener is None else tokens[opener].lower
    owned = before.text.endswith("s") and before.tag == "NE" and before.head == token.i and before.dep == "ag"
    bare = opener is None and before.tag != "ADJA" and not owned
    title = None if opening else _title_before(tokens, token.i)
    verb, speech_verbs = tokens[(token.i if opener is None else opener) - 1], WORDS.personal_speech_verbs
    follows_saying = verb.text in speech_verbs or (verb.lemma in speech_verbs and verb.tag == "VVFIN")
    return {
        "all": True,
        "articled": not bare,
        "proper": token.tag == "NE",
        "person": token.entity == "PER",
        "inside": not opening,
        "titled": title is not None,
        "styled": title is not None and title.standing not in ("rank", "familiar"),
        "neuter": determiner in _NEUTER,
        "counted": determiner.startswith(_COUNTING),
        "acts": bare and token.dep == "sb" and tokens[token.head].has("Number=Sing"),
        "speaks": follows_saying and bare and not opening,
        "answers": follows_saying and not bare,
        "owns": bare and token.dep == "ag" and token.head == token.i + 1 and token.tag == "NE",
        "called": before.text in (",", '"') and after.text in ("!", "?", ","),
        "noble": before.text == "der" and tokens[token.i - 2].text == "von" and tokens[token.i - 3].text in _MASCULINE,
    }


def _name_words(parse: Parse) -> dict[str, str]:
    """Each word that the book uses as a name, with its nominative."""
    tokens, uses = parse.tokens, _uses(parse)
    found = {word for word, use in uses.items() if _is_name(word, use)}
    found |= {token.text for token in tokens if _ELIDED.match(token.text)}
    # A name that only ever stands before what it owns is in the genitive.
    genitives = {x for x in found if x.endswith("s") and uses[x]["owns"] == uses[x]["all"]} - WORDS.given_names.keys()
    bases = {word: word[:-1] if word in genitives else word for word in found}
    for word in sorted(uses, key=len):
        for ending in _CASE_ENDINGS:
            base = word.removesuffix(ending)
            base += "a" * (ending in ("en", "ens") and base != word and base not in found)  # Katharinen
            if base == word or base not in found or word in WORDS.given_names or person_noun(word):
                continue
            if ending.endswith("s") or (uses[word]["articled"] * 4 <= uses[word]["all"] <= 2 * uses[base]["all"]):
                bases[word] = bases[base]
                break
    return bases


def _is_name(word: str, use: Counter[str]) -> bool:
    """Whether the counts of `_uses` show the word to be a name."""
    count = use["all"]
    if word in WORDS.given_names:
        return True
    if person_noun(word):
        return use["titled"] + use["acts"] + use["speaks"] > max(use["articled"], 1)
    if word.endswith(_NOUN_SUFFIXES):
        return use["titled"] * 2 > count > 1
    proper, bare = (use["proper"] + use["person"]) / (2 * count), 1 - use["articled"] / count
    if use["styled"] * 3 >= count and (proper > 0 or use["styled"] > 1):
        return True
    if _may_be_name(use, proper):
        return True
    if use["neuter"] * 5 > count and not word.endswith(("el", *_DIMINUTIVES)):
        return False
    if use["counted"] * 5 > count or (count < 3 and use["small"]):
        return False
    if use["titled"] * 3 >= count and (proper >= 0.5 or (use["titled"] > 1 and proper > 0)):
        return True
    # A surname may always have an article (die Jeschke), and a pet name in -chen never.
    if use["answers"] > 1 and (proper >= 0.15 or use["styled"]):
        return True
    if bare >= 0.7 and (use["acts"] > 3 or word.endswith(_DIMINUTIVES)) and use["inside"] > 1:
        return True
    if bare >= 0.5 and (use["speaks"] > 1 or (use["speaks"] and use["acts"] > 1)):
        return True
    if not use["inside"]:
        return proper == 1 and use["acts"] > 0
    return proper + bare / 2 >= 0.85 or (proper > 0.6 and count > 4)


def _may_be_name(use: Counter[str], proper: float) -> bool:
    """Whether weak evidence speaks for a name. Some nouns get through; personhood is decided later."""
    count, personal = use["all"], use["called"] + use["acts"] + use["speaks"] + use["answers"] + use["noble"]
    if count < 3 or (use["counted"] + use["neuter"]) * 8 > count or not use["inside"] or use["small"]:
        return False
    if use["articled"] * 4 > count * 3 and not use["noble"]:
        return proper >= 0.25
    return (
        proper >= 0.25
        or (personal >= 2 and personal * 8 >= count)
        or (use["titled"] > 1 and use["titled"] * 20 >= count)
    )


def _title_before(tokens: Sequence[Token], i: int) -> Honorific | None:
    """The title before the word, or before its particle. In "zu seiner Mutter Grab" there is none."""
    before = i - 1 - (tokens[i - 1].text in WORDS["name-particles"])
    title = _title(tokens[before]) if before >= 0 else None
    if title and title.standing == "familiar" and tokens[before].dep == "ag":
        return None
    return title if before == i - 1 or (title and title.standing != "familiar") else None


def _is_title(tokens: Sequence[Token], i: int) -> bool:
    return i >= 0 and _title(tokens[i]) is not None


def _title(token: Token) -> Honorific | None:
    if title := WORDS.titles.get(token.text.rstrip(".")):
        return Honorific("Herr", "mister", "male") if title.word == "Herrn" else title
    noun = person_noun(token.text) if token.text[0].isupper() else None
    if noun and noun.sort == "role" and noun.article not in ("", "das") and noun.ending in ("", "n", "en"):
        return Honorific(noun.word, "rank", noun.gender)
    return None


def _is_noun_here(tokens: Sequence[Token], token: Token) -> bool:
    """A name that is also a noun (Müller, Wolf) is the noun after an article."""
    return person_noun(token.text) is not None and determiner_before(tokens, token.i) is not None


def _is_genitive(token: Token, bases: dict[str, str]) -> bool:
    return token.text.endswith("s") and (bases.get(token.text, token.text) != token.text or token.dep == "ag")


def _belong_together(word: Token, following: Token, step: int) -> bool:
    """In "gab Hans Grete den Ring" two names meet."""
    first, second = WORDS.given_names.get(word.text), WORDS.given_names.get(following.text)
    if first and second and first != second:
        return False
    return step > 1 or word.head == following.i or following.head == word.i or (first is not None and second is None)


def _name(parse: Parse, run: Sequence[Token], bases: dict[str, str]) -> MentionCandidate:
    tokens, first = parse.tokens, run[0].i
    words = [bases.get(token.text, token.text) for token in run]
    if (
        first > 2
        and [token.text for token in tokens[first - 2 : first]] == ["von", "der"]
        and _is_title(tokens, first - 3)
    ):
        first, words = first - 2, ["von", "der", *words]
    if first > 1 and tokens[first - 1].text in WORDS["name-particles"] and _is_title(tokens, first - 2):
        first -= 1
        words.insert(0, tokens[first].text)
    while first > 0 and _INITIAL.fullmatch(tokens[first - 1].text) and not _is_title(tokens, first - 1):
        first -= 1
        words.insert(0, tokens[first].text)
    found: list[Honorific] = []
    while first > 0 and (title := _title(tokens[first - 1])) and not _owns_what_precedes(tokens, first - 1, run, bases):
        found.insert(0, title)
        first -= 1
    written = [title.word + "." * tokens[first + n].text.endswith(".") for n, title in enumerate(found)]
    name = MentionCandidate(
        kind="name", first=first, stop=run[-1].i + 1, head=run[-1].i, form=" ".join(written + words)
    )
    name.titles, name.words = tuple(found), tuple(words)
    name.gender = next((title.gender for title in found if title.gender), None)
    inside = range(first, name.stop)
    name.head = next((i for i in reversed(inside) if tokens[i].head not in inside), name.head)
    opener = determiner_before(tokens, first)
    article = tokens[opener].lower if opener is not None and tokens[opener].tag == "ART" else ""
    if article == "die" and not found and not words[-1].endswith(("s", "en")):
        name.gender = GENDERS[AGREEMENTS[article]]
    pet = words[-1].endswith(_DIMINUTIVES) and WORDS.given_names.get(words[-1]) != "male"
    strong = article == "ein" and tokens[first - 1].tag == "ADJA" and tokens[first - 1].text.endswith("es")
    neuter = article == "das" or strong or pet or any(title.word == "Fräulein" for title in found)
    name.agreement = LETTERS[name.gender] + "n" * neuter
    if _is_genitive(run[-1], bases) or tokens[name.head].dep == "ag":
        name.role = "possessor"
    return name


def _owns_what_precedes(tokens: Sequence[Token], noun: int, run: Sequence[Token], bases: dict[str, str]) -> bool:
    """In "der Vater Georgs" and "sagte die Mutter Georg ins Ohr" the noun is no title."""
    title, opener = _title(tokens[noun]), determiner_before(tokens, noun)
    given = WORDS.given_names.get(bases[run[0].text])
    if title and given and title.gender and title.gender != given and title.standing != "married":
        return True
    return opener is not None and tokens[opener].lower != "des" and _is_genitive(run[-1], bases)
