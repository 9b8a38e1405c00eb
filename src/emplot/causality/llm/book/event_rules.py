"""The rules for an event's sentence (Li, Pan and Pi 2025, section 3.1), as the parser checks them."""

from collections.abc import Iterator, Sequence
from typing import Literal

from emplot.language import get_language
from emplot.language.annotation import parse_text
from emplot.language.clause import Clause, clauses_of
from emplot.language.parse import Parse, Token
from emplot.model.text import LANGUAGE_NAMES, LanguageCode, within

Violation = Literal["length", "language", "agent", "pronoun", "passive", "clauses"]

MOST_CLAUSES = 2
FEWEST_WORDS, MOST_WORDS = 2, 30  # Nearly twice the longest of our labelled events.
FOREIGN_LEAD = 2  # Common words of another language beyond those of the story's. One may be a name or a title.


def find_violations(texts: Sequence[str], language: LanguageCode) -> list[tuple[Violation, ...]]:
    """The rules that each sentence breaks. Each must have at least one letter."""
    if not texts:
        return []
    parse = parse_text("\n\n".join(" ".join(text.replace("_", " ").split()) for text in texts), language)
    clauses = clauses_of(parse)
    return [
        tuple(_violations(parse, parse.tokens[line.start : line.stop], within(parse.span(line), clauses)))
        for line in parse.paragraphs
    ]


def _violations(parse: Parse, tokens: list[Token], clauses: Sequence[Clause]) -> Iterator[Violation]:
    words = [token.lower for token in tokens if token.text[0].isalnum()]
    if not FEWEST_WORDS <= len(words) <= MOST_WORDS:
        yield "length"
    common = {one: sum(word in get_language(one).words["reading/common"] for word in words) for one in LANGUAGE_NAMES}
    if max(common.values()) >= common[parse.language.code] + FOREIGN_LEAD:
        yield "language"
        return
    finite = [clause for clause in clauses if clause.tense is not None]
    main = next((clause for clause in finite if clause.role == "main"), None)
    if main is None or not main.subjects:
        yield "agent"
    if any(_is_unresolved_pronoun(token, tokens, main) for token in tokens):
        yield "pronoun"
    if main and main.passive:
        yield "passive"
    if len(finite) > MOST_CLAUSES:
        yield "clauses"


def _is_unresolved_pronoun(token: Token, sentence: list[Token], main: Clause | None) -> bool:
    if token.pos not in ("PRON", "DET") or not token.has("PronType=Prs") or token.has("Reflex=Yes"):
        return False
    if token.has("Person=1") or token.has("Person=2"):
        return True
    nouns = sum(other.pos in ("NOUN", "PROPN") for other in sentence if other.i < token.i)
    # "The wolf ate her" cannot mean the wolf, while "the wolf ate his fill" does.
    is_object = main is not None and token.i in main.patients and token.i not in main.subjects
    is_object &= not token.has("Gender=Neut")  # "lehnte es ab, zu gehen" points ahead.
    opens = all(other.pos != "VERB" and other.i <= token.head for other in sentence if other.i < token.i)
    return (nouns == 0 and opens) or (is_object and nouns <= 1)
