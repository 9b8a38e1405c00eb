import random
import re

from emplot.model.text import Span
from emplot.reading.alignment import align
from tests.reading.editions import BOOK, plain


def test_each_word_is_found_again_in_another_edition():
    ours = plain()
    theirs = "A Preface.\r\n" + plain(width=50).replace("\n", "\r\n").replace("—", "--").replace("eleven", "_11_")
    shared = align(theirs, ours)
    found = {word.span(): shared.map_span(Span(*word.span())) for word in re.finditer(r"[^\W_]+", theirs)}
    assert [theirs[a:b] for (a, b), span in found.items() if not span] == ["A", "Preface", "11"]
    spans = [(span.start, span.end) for span in found.values() if span]
    assert spans == [word.span() for word in re.finditer(r"\w+", ours) if word[0] != "eleven"]


def test_a_part_is_wholly_shared_and_another_text_is_not():
    words = plain().split()
    random.Random(0).shuffle(words)
    assert align(plain(), plain(BOOK[1:2])).coverage == 1
    assert align(" ".join(words), plain()).coverage < 0.1
