"""Setting a book's tokens as one line of text, in quotation marks or without."""

from collections.abc import Mapping, Sequence

from emplot.language.parse import Parse, Token

_LOOSE = frozenset({",", ";", ":", "--", "-", "_", "*"})


def is_mark(token: Token) -> bool:
    """Whether the token may be a quotation mark."""
    return token.text == '"' or (token.text == "'" and token.pos == "PUNCT")


def quotation_marks(parse: Parse, tokens: Sequence[int]) -> list[int]:
    """The quotation marks. A single one that touches a word and has no partner is an apostrophe: "mußt'", "'tis"."""
    found, opened = list[int](), list[int]()
    for token in (parse.tokens[i] for i in tokens if is_mark(parse.tokens[i])):
        opens = _opens(parse, token)
        if token.text == '"' or not (opens or parse.content[token.start - 1].isalpha()):
            found += [token.i, *([opened.pop()] if opened and token.text == "'" else [])]
        elif opens:
            opened.append(token.i)
        elif opened:
            found += [opened.pop(), token.i]
    return sorted(found + [i for i in opened if parse.content[parse.tokens[i].start] not in "'’"])


def trim_punctuation(parse: Parse, tokens: Sequence[int]) -> list[int]:
    """The tokens less the punctuation at either end that belongs to what was cut off, and less unpaired marks."""
    kept = list(tokens)
    while kept:
        first, last = parse.tokens[kept[0]], parse.tokens[kept[-1]]
        odd = sum(is_mark(parse.tokens[i]) for i in kept) % 2
        if first.text in _LOOSE or (is_mark(first) and (odd or not _opens(parse, first))):
            kept.pop(0)
        elif last.text in _LOOSE or (is_mark(last) and (odd or _opens(parse, last))):
            kept.pop()
        else:
            break
    return kept


def as_line(parse: Parse, tokens: Sequence[int], changed: Mapping[int, str]) -> str:
    """The tokens as the book spells them, with inner marks in pairs. `changed` has other words for some of them."""
    (opening, closing), line, depth = parse.language.words.inner_marks, "", 0
    quoting = quotation_marks(parse, tokens)
    for before, token in zip([None, *tokens], (parse.tokens[i] for i in tokens), strict=False):
        word = changed.get(token.i, parse.content[token.start : token.end]).replace("_", "")
        if token.i in quoting:
            opens = _opens(parse, token)
            line = opening * (not opens and not depth) + line
            word, depth = opening if opens else closing, depth + 1 if opens else max(depth - 1, 0)
        gap = "" if before is None else parse.content[parse.tokens[before].end : token.start].replace("_", "")
        # A speech tag has been left out here, and with it the comma that stood outside the marks.
        skips = before is not None and token.i > before + 1 and line[-1:].isalnum() and word[:1].isalnum()
        line += " … " if skips else " " * bool(gap)
        line += word
    return " ".join((line + closing * depth).replace("--", "—").split())


def _opens(parse: Parse, mark: Token) -> bool:
    before, after = parse.content[mark.start - 1 : mark.start], parse.content[mark.end : mark.end + 1]
    return bool(after.strip()) and (not before.strip() or before in "([" or (before in "—–-" and after.isalpha()))
