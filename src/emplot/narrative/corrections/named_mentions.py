"""Finding the mentions of which a language model has said whom they mean."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from emplot.language.parse import Parse
from emplot.model.story import Mention, MentionKind
from emplot.model.text import Span, index_at, within
from emplot.narrative.mentions import Document


@dataclass(frozen=True, slots=True)
class NameInPassage(Span):
    """A model's statement that in this passage the `words` mean that character."""

    words: str
    character: str


def find_named_mentions(parse: Parse, document: Document, names: Sequence[NameInPassage]) -> list[Mention]:
    """Every use of each name in its passage, inflected or not, and with or without its article.

    The longest form wins, and one that two people share means neither. "Bennet" is no use of the name in "Mrs. Bennet".
    """
    meant: dict[Span, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for name in names:
        meant[Span(name.start, name.end)][_normalised(name.words)].add(name.character)
    phrases = {parse.span(range(x.first, x.stop)): x for x in document.phrases if x.kind != "pronoun"}
    spans, found = list(phrases), dict[int, Mention]()
    for passage, forms in meant.items():
        bare: dict[str, set[str]] = defaultdict(set)
        for words, characters in forms.items():
            first, _, rest = words.partition(" ")
            bare[rest if first in parse.language.words.group("function-words", "article") else words] |= characters
        for span in within(passage, spans):
            form = _normalised(phrases[span].form)
            if len(who := forms.get(form) or bare.get(form, set())) == 1:
                found[span.start] = Mention(span.start, span.end, min(who), phrases[span].kind)
        for use, words in _uses(parse.content, passage, sorted(forms, key=len, reverse=True)):
            if len(forms[words]) > 1:
                continue
            if (row := index_at(use.end - 1, spans)) is not None:
                span, phrase = spans[row], phrases[spans[row]]
                if use.start <= span.start or phrase.kind != "name" or not phrase.titles:
                    found[span.start] = Mention(span.start, span.end, min(forms[words]), phrase.kind)
            elif _is_person_like(parse, use):
                is_name = parse.tokens[parse.covering(use)[-1]].pos == "PROPN"
                kind: MentionKind = "name" if is_name else "description"
                found[use.start] = Mention(use.start, use.end, min(forms[words]), kind)
    return sorted(found.values(), key=lambda mention: mention.start)


def _normalised(words: str) -> str:
    return " ".join(words.casefold().replace("’", "'").split())


def _uses(content: str, passage: Span, forms: Sequence[str]) -> Iterator[tuple[Span, str]]:
    def pattern(form: str) -> str:
        return r"\s+".join(re.escape(word).replace("'", "['’]").replace("ss", "(?:ss|ß)") for word in form.split())

    search = re.compile(rf"(?<![^\W_])(?:{'|'.join(f'({pattern(x)})' for x in forms)})(?![^\W_])", re.IGNORECASE)
    for match in search.finditer(content, passage.start, passage.end):
        yield Span(*match.span()), forms[(match.lastindex or 1) - 1]


def _is_person_like(parse: Parse, use: Span) -> bool:
    """Of words in which emplot saw nobody: not "will" for Will, and no pronoun."""
    tokens = [parse.tokens[i] for i in parse.covering(use)]
    return any(token.pos in ("NOUN", "PROPN") for token in tokens) and (len(tokens) > 1 or tokens[0].text[0].isupper())
