"""What every language needs in order to retell a clause as a sentence that stands on its own."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from emplot.language.clause import Clause
from emplot.language.parse import Parse, Token
from emplot.language.words import word_list, word_rows
from emplot.model.story import Gender, MentionKind
from emplot.model.text import Language, Span

FULL, LEAN, BARE = range(3)  # How much is cut: nothing that belongs; side clauses; also phrases that can be spared.
AIMED_WORDS, MOST_WORDS, FEWEST_WORDS = 19, 25, 3
SHORT_NAME, SURE = 3, 0.9  # Words, and a certainty.


class Untellable(Exception):
    """The clause cannot be made into a true and clear sentence, at least not with this much of it kept."""


@dataclass(frozen=True, slots=True)
class Figure:
    """Whom a word stands for: a character, or several people, who have no id but `members`.

    A character is the same figure under any name.
    """

    id: str | None
    name: str = field(compare=False)
    gender: Gender | None = None
    members: tuple[str, ...] = ()

    @property
    def plural(self) -> bool:
        return bool(self.members)


@dataclass(frozen=True, slots=True)
class Reference:
    figure: Figure
    kind: MentionKind
    tokens: range
    certainty: float = 1.0

    @property
    def stands_for_itself(self) -> bool:
        """Whether the book's own short wording is safer than the cast's name, which may rest on a wrong guess."""
        return len(self.tokens) <= SHORT_NAME and (self.kind == "name" or self.certainty < SURE)


@dataclass(frozen=True, slots=True)
class Quotation:
    speaker: Figure | None
    addressee: Figure | None
    speaker_certainty: float = 1.0
    addressee_certainty: float = 1.0


@dataclass(frozen=True, slots=True)
class Setting:
    """What the narrative stages know of each token, by its number. `clauses` is keyed by each clause's head."""

    parse: Parse
    clauses: Mapping[int, Clause]
    references: Mapping[int, Reference]
    quotations: Mapping[int, Quotation]
    group: Callable[[Token], Figure | None]


@dataclass(frozen=True, slots=True)
class Retelling(Span):
    """A sentence made from the span. `marks` names what was done to it, and what may have gone wrong.

    `borrowed` are tokens from outside the span that stand in the place of a pronoun.
    """

    text: str
    agent: str | None
    tokens: tuple[int, ...]
    marks: frozenset[str]
    borrowed: tuple[int, ...] = ()


@dataclass(slots=True)
class Draft:
    """One try at a sentence: its words so far, the tokens that they came from, and the figures that it has named."""

    setting: Setting
    cut: int
    text: str = ""
    agent: str | None = None
    tokens: list[Token] = field(default_factory=list)
    borrowed: list[Token] = field(default_factory=list)
    named: list[Figure] = field(default_factory=list)
    marks: set[str] = field(default_factory=set)

    def add(self, word: str, token: Token | None = None, *, glued: bool = False) -> None:
        self.text += word if glued or not self.text else f" {word}"
        if token:
            self.tokens.append(token)

    def copy(self, token: Token, word: str | None = None) -> None:
        """Add the token, joined to the one before it if it is in the book."""
        before = self.tokens[-1] if self.tokens else None
        glued = before is not None and before.end == token.start and word is None
        self.add(word or self.spelling(token), token, glued=glued or token.text == ",")

    def spelling(self, token: Token) -> str:
        """The book's own spelling, less the capital that a word has only because it opened a sentence."""
        parse = self.setting.parse
        word = token.text if "'" in token.text else parse.content[token.start : token.end]
        before = parse.tokens[max(parse.sentences[token.sentence].start, token.i - 1)]
        opens = before is token or (before.pos == "PUNCT" and before.text not in (",", "-"))
        capitalised = token.pos == "PROPN" or token.tag in word_list(parse.language, "capitalised-tags")
        reference = self.setting.references.get(token.i)
        if word.isupper() and len(word) > 2 and (reference or token.pos != "PROPN"):  # Small capitals, or emphasis.
            word, opens = word.capitalize(), True
        if opens and not capitalised and not (reference and reference.kind == "name" and token.pos != "DET"):
            return word.lower()
        return word

    def name(self, figure: Figure) -> None:
        if figure not in self.named:
            self.named.append(figure)

    def is_clear(self, figure: Figure) -> bool:
        """Whether a pronoun would point at this figure and no other, within the sentence."""
        rivals = (x for x in self.named if x != figure and x.plural == figure.plural)
        return figure in self.named and all(x.gender and figure.gender and x.gender != figure.gender for x in rivals)


def shortened(setting: Setting, write: Callable[[Draft], None]) -> Retelling | None:
    """The fullest draft that is short enough, if any can be written."""
    found = None
    for cut in (FULL, LEAN, BARE):
        draft = Draft(setting, cut)
        try:
            write(draft)
            _tie_loose_ends(draft)
            _check_substance(draft)
        except Untellable:
            continue
        size = len(draft.text.split())
        if FEWEST_WORDS <= size <= MOST_WORDS:
            found = draft
            if size <= AIMED_WORDS:
                break
    if found is None:
        return None
    return Retelling(
        min(token.start for token in found.tokens),
        max(token.end for token in found.tokens),
        found.text[0].upper() + found.text[1:].rstrip(",") + ".",
        found.agent,
        tuple(token.i for token in found.tokens),
        frozenset({*found.marks, f"cut={found.cut}"}),
        tuple(token.i for token in found.borrowed),
    )


def _borders_on_speech(draft: Draft) -> bool:
    """Whether the words only bring in a quotation: "Anna called out:"."""
    parse, quotations, numbers = draft.setting.parse, draft.setting.quotations, [token.i for token in draft.tokens]
    beside = (i for i in (min(numbers) - 1, max(numbers) + 2) if i in parse.sentences[draft.tokens[0].sentence])
    return numbers[0] not in quotations and any(i in quotations for i in beside)


def is_set_off(parse: Parse, child: Token, marks: Sequence[str] = ("--", ":", "(", "...", "!", "?", ";")) -> bool:
    """Whether one of the marks stands at the edge of the child's phrase that faces its head."""
    words = [token for token in parse.subtree(child) if token.text[0].isalnum()] or [child]
    edge = words[0].i - 1 if child.i > child.head else words[-1].i + 1
    return parse.tokens[edge].text in marks


@cache
def loose_ends(language: Language) -> dict[str, frozenset[str]]:
    return {name: frozenset(words) for name, *words in word_rows(language, "loose-ends")}


def _tie_loose_ends(draft: Draft) -> None:
    """Refuse a draft that breaks off or has lost a negation, and take out a "so" whose "that" was cut."""
    parse, kept = draft.setting.parse, {token.i for token in draft.tokens}
    ends, last = loose_ends(parse.language), draft.tokens[-1]
    hollow = last.lemma.lower() in word_list(parse.language, "hollow-verbs")
    if (last.tag in ends["open-tags"] or hollow) and draft.text.lower().endswith(last.lower):
        raise Untellable
    if "no-object" in draft.marks and _borders_on_speech(draft):
        raise Untellable
    for token in draft.tokens:
        after = parse.tokens[token.i + 1 : parse.sentences[token.sentence].stop]
        if after and after[0].text == "-" and after[0].start == token.end and token.i + 2 not in kept:
            raise Untellable
        lost = (child for child in parse.children(token) if child.i not in kept and child.pos not in ("VERB", "AUX"))
        if any(word.lower in ends["negation"] for x in lost if x.i < token.i for word in (x, *parse.children(x))):
            raise Untellable
        measures = [word for word in after[1:] if word.lower in ends["measure"]]
        if token.lower in ends["degree"] and token.pos != "ADP" and token.head > token.i and measures:
            if token.lower == "too" and measures[0].i not in kept:
                raise Untellable
            if kept.isdisjoint(word.i for word in measures) and after[0].i in kept:
                draft.text = draft.text.replace(f" {token.lower} {after[0].text}", f" {after[0].text}", 1)


def _check_substance(draft: Draft) -> None:
    """Refuse "The boy sat." and "Anna saw Tom [leave].": a bare verb, or an object without what it was to do."""
    parse, last = draft.setting.parse, max(draft.tokens, key=lambda token: token.i)
    following = parse.tokens[last.i + 1 : parse.sentences[last.sentence].stop][:1]
    if following and last.i in draft.setting.references and following[0].tag in loose_ends(parse.language)["goes-on"]:
        raise Untellable
    verbs = [token for token in draft.tokens if token.i in draft.setting.clauses]
    if len(verbs) != 1 or "no-object" not in draft.marks or any(mark.startswith("said=") for mark in draft.marks):
        return
    clause = draft.setting.clauses[verbs[0].i]
    subject = {word.i for number in clause.subjects for word in parse.subtree(parse.tokens[number])}
    more = (token for token in draft.tokens if token.i not in subject and token.pos in ("NOUN", "PROPN", "PRON", "ADJ"))
    if not any(more) and clause.verb not in word_list(parse.language, "whole-verbs"):
        raise Untellable


def kept_below(head: Token, kept_children: Callable[[Token], list[Token]]) -> list[Token]:
    """The head and what is kept below it, in the book's order."""
    found = [head]
    for member in found:
        found += kept_children(member)
    return sorted(found, key=lambda token: token.i)


def with_commas(parse: Parse, words: Iterable[Token]) -> list[Token]:
    """The words in the book's order, with the commas and hyphens that stand between two of them."""
    kept = {word.i for word in words}
    marks = {i + 1 for i in kept if i + 2 in kept and parse.tokens[i + 1].text in (",", "-")}
    return [parse.tokens[i] for i in sorted(kept | marks)]


def is_factual(setting: Setting, clause: Clause) -> bool:
    """Whether the clause holds on its own, and does not merely say what someone believed, feared or would have done."""
    parse, parent = setting.parse, setting.clauses.get(clause.parent) if clause.parent is not None else None
    if clause.role == "main":
        return True
    if parent is None or clause.mood != "statement" or not parent.asserted or not is_factual(setting, parent):
        return False
    if clause.role == "relative":
        return not parent.negated
    if clause.marker not in word_list(parse.language, "factual-conjunctions"):
        return False
    if clause.role == "adverbial":
        return not parent.negated and clause.modal != "might"
    degree = any(word.lower in ("so", "such") for word in parse.tokens[parse.covering(parent).start : clause.head])
    return not parent.negated and (degree or parent.verb in word_list(parse.language, "factive-verbs"))


def is_framed(setting: Setting, verb: Token) -> bool:
    """Whether a main clause in the narration is somebody's words or thought: "He was lost, he thought"."""
    sayings = word_list(setting.parse.language, "hollow-verbs")
    return any(above.lemma.lower() in sayings and above.i > verb.i for above in setting.parse.ancestors(verb))
