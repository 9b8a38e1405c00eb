"""The numbers in headings: 21, XXI, Twenty-First, einundzwanzigstes."""

import re

from emplot.storage.word_lists import reading_rows

LAST_CHAPTER = 999  # "The last chapter".

_VALUES = {word: int(row[0]) for row in reading_rows("numbers") if row[0].isdigit() for word in row[1:]}
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}


def _any(kind: str) -> str:
    return "|".join(word for row in reading_rows("numbers") if row[0] == kind for word in row[1:])


_WORD = "|".join(sorted(_VALUES, key=lambda word: (-len(word), word)))
# To be matched whatever the case.
NUMBER = (
    rf"(?:\d{{1,3}}(?:(?:{_any('ending')})\b)?(?!\d)"
    r"|(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,4})(?<=[ivxlc])(?![^\W_]|['’]\w)"
    rf"|(?:{_WORD})(?:[- ]?(?:(?:{_any('joint')})[- ]?)?(?:{_WORD})){{0,3}}(?:{_any('ending')})?\b)"
)


def parse_number(number: str) -> int:
    """The value of a match of `NUMBER`."""
    number = number.lower()
    if digits := re.match(r"\d+", number):
        return int(digits[0])
    if set(number) <= _ROMAN.keys():
        values = [_ROMAN[letter] for letter in number]
        return sum(-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True))
    total = 0
    for word in re.findall(_WORD, number):
        total = max(total, 1) * 100 if _VALUES[word] == 100 else total + _VALUES[word]
    return total
