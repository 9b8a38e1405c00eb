"""Grounding a model's event: finding the words of the book that tell it, and its agent."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from emplot.causality.llm.book.context import BookContext
from emplot.causality.llm.book.notes import EventNote
from emplot.causality.llm.excerpts import sentence_at, sentences_around
from emplot.language.encoder import embed
from emplot.language.parse import Parse
from emplot.model.story import Character
from emplot.model.text import Span, overlap, within

QUOTE_SHARE = 0.7  # Of a quotation's words. Models mend old spellings and drop a word as they copy.
FEWEST_QUOTED = 3  # Fewer words recur too often to overrule a sentence's number.
STEM = 4  # Letters by which a word of an event is recognised in the text.
# The least cosine between an event and its sentence, set on 600 of our labelled events.
UNRELATED = 0.2  # With a quotation but no shared word. 99 % of them pass.
PARAPHRASE = 0.35  # Without a quotation. 82 % pass, and 7 % of the events of other stories.
# The least cosine between an event and a note that tells it again, set on dev. Of 296 notes that a model called
# repeats 77 % pass, and most others were steps of the event. Of the book's other notes 21 % pass.
REPEAT = 0.5

_WORD = re.compile(r"\w+")
_CONTENT = frozenset({"NOUN", "PROPN", "VERB", "ADJ"})


def locate_event(book: BookContext, passage: range, sentence: int, quote: str, event: str) -> Span | None:
    """The clause or sentence of the passage that tells the event, or None if the model's evidence does not hold.

    The event must have to do with its sentence: a weak model quotes faithfully and still invents.
    """
    parse = book.parse
    quoted = find_quotation(parse, passage, sentence, quote)
    if quoted is None and sentence not in passage:
        return None
    index = sentence_at(parse, quoted.start) if quoted else sentence
    whole = parse.span(parse.sentences[index])
    if not (quoted and _shares_word(parse, index, event)):
        claimed, told = embed([event, book.words(whole)])
        if claimed @ told < (UNRELATED if quoted else PARAPHRASE):
            return None
    return _clause_around(book, quoted, whole) if quoted else whole


def find_quotation(parse: Parse, passage: range, sentence: int, quote: str) -> Span | None:
    """The quoted words nearest to the sentence. They count for more than its number, which models miscount."""
    wanted, nearest_first = _words(quote), sorted(passage, key=lambda other: abs(other - sentence))
    searched = nearest_first if len(wanted) >= FEWEST_QUOTED else [sentence] * (sentence in passage)
    return next(filter(None, (_match_quotation(parse, other, wanted) for other in searched)), None)


def follows_from(book: BookContext, event: str, note: EventNote) -> bool:
    """Whether a new wording still has to do with the note that it names, or with that note's passage."""
    stems = {word[:STEM] for word in _words(note.text) if len(word) >= STEM}
    if any(word[:STEM] in stems for word in _words(event)):
        return True
    if _shares_word(book.parse, sentence_at(book.parse, note.start), event):
        return True
    claimed, noted = embed([event, note.text])
    return bool(claimed @ noted >= PARAPHRASE)


def note_from_quotation(book: BookContext, quote: str, event: str, after: int) -> EventNote | None:
    """A note for an event that has only a quotation, which is looked for nearest to the offset `after`."""
    everywhere = range(len(book.parse.sentences))
    near = sentence_at(book.parse, after)
    if len(_words(quote)) < FEWEST_QUOTED or not find_quotation(book.parse, everywhere, near, quote):
        return None
    span = locate_event(book, everywhere, near, quote, event)
    return EventNote(span.start, span.end, event, 1) if span else None


def confirmed_repeats(event: str, note: EventNote, others: Sequence[EventNote]) -> list[EventNote]:
    """Those of the other notes that are close in meaning to the event or to its note, and lie elsewhere in the text."""
    others = [other for other in others if not overlap(other, note)]
    if not others:
        return []
    vectors = embed([event, note.text, *(other.text for other in others)])
    return [other for other, vector in zip(others, vectors[2:], strict=True) if max(vectors[:2] @ vector) >= REPEAT]


def contains_words(words: str, content: str) -> bool:
    """Whether the text has the words, whatever their case and the marks between them."""
    pattern = r"[\W_]+".join(map(re.escape, _WORD.findall(words)))
    return bool(pattern and re.search(rf"(?<![^\W_]){pattern}", content, re.IGNORECASE))


def agent_of(name: str, event: str, characters: Sequence[Character]) -> str | None:
    """The character that the model named, or else the one whose name opens the event."""
    names = [(_words(called), one.id) for one in characters for called in (one.name, *one.aliases)]
    said, opening = _words(name), _words(event)
    if named := next((character for words, character in names if said and words == said), None):
        return named
    opens = [
        (w, character) for w, character in names if w and opening[: len(w)] == w and opening[len(w) :][:1] != ["s"]
    ]
    return max(opens, key=lambda entry: len(entry[0]))[1] if opens else None


def _words(text: str) -> list[str]:
    return _WORD.findall(text.replace("_", " ").casefold())


def _match_quotation(parse: Parse, sentence: int, wanted: list[str]) -> Span | None:
    span = parse.span(parse.sentences[sentence])
    found = list(_WORD.finditer(parse.content[span.start : span.end].replace("_", " ")))
    words, needed = [match[0].casefold() for match in found], QUOTE_SHARE * len(wanted)
    if not wanted or sum(word in words for word in wanted) < needed:
        return None
    blocks = SequenceMatcher(None, words, wanted, autojunk=False).get_matching_blocks()[:-1]
    # Stray words that match far from the rest are chance.
    longest = max(blocks, key=lambda block: block.size)
    blocks = [block for block in blocks if abs((block.a - block.b) - (longest.a - longest.b)) <= len(wanted)]
    if sum(block.size for block in blocks) < needed:
        return None
    return Span(span.start + found[blocks[0].a].start(), span.start + found[blocks[-1].a + blocks[-1].size - 1].end())


def _clause_around(book: BookContext, quoted: Span, sentence: Span) -> Span:
    """The quotation, widened to the clauses whose verbs it holds, or else to the clause that it lies in."""
    tokens, clauses = book.parse.covering(quoted), within(sentence, book.clauses)
    told = [clause for clause in clauses if clause.head in tokens]
    holding = [clause for clause in clauses if clause.start <= quoted.start < clause.end]
    parts = [quoted, *(told or sorted(holding, key=lambda clause: clause.end - clause.start)[:1])]
    return Span(min(part.start for part in parts), min(max(part.end for part in parts), sentence.end))


def _shares_word(parse: Parse, sentence: int, event: str) -> bool:
    """Whether a word of the event stands in the sentence or beside it, where a pronoun's noun or a speaker may be."""
    near = sentences_around(parse, sentence, 2, 1)
    tokens = parse.tokens[parse.sentences[near[0]].start : parse.sentences[near[-1]].stop]
    stems = {form.casefold()[:STEM] for token in tokens if token.pos in _CONTENT for form in (token.text, token.lemma)}
    return any(word[:STEM] in stems for word in _words(event) if len(word) > 2)
