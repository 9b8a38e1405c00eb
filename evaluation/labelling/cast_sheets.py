"""The sheets on which a book is labelled: python -m evaluation.labelling.cast_sheets FOLDER PASSAGES ID...

`labels/novels/ID.json` must give at least `source`, `lang` and `split`. The sheets ask for what it lacks: forms of
names, the tellings, and so many more passages. `guidelines/novels.md` says how to answer, and `answers` stores that.
"""

import json
import random
import sys
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from emplot.language.mention_candidate import MentionCandidate
from emplot.narrative.mentions import Document, find_mention_candidates
from evaluation.datasets.books import Book, for_each, novel

BLOCK, PASSAGE, LEAD_IN, BETWEEN_POINTS, LONG_TURN, STRETCH = 130, 2300, 260, 280, 240, 1500  # Tokens.
FREQUENT_NAMES, RARE_NAMES = 170, 40


class Sheets:
    """The parts of one book's sheets. The book is shown in numbered blocks of about `BLOCK` tokens."""

    def __init__(self, book: Book, document: Document) -> None:
        self.book, self.document, self.tokens = book, document, book.parse.tokens
        self.draw = random.Random(len(book.labels.passages))
        self.blocks: list[int] = []
        for start in (sentence.start for sentence in book.parse.sentences):
            last = self.blocks[-1] if self.blocks else -BLOCK - 1
            if start - last > BLOCK or self.tokens[start].paragraph != self.tokens[last].paragraph:
                self.blocks.append(start)
        self.ends = [*self.blocks[1:], len(self.tokens)]

    def words(self, start: int, stop: int) -> str:
        tokens = self.tokens[max(start, 0) : stop]
        return " ".join(self.book.parse.content[tokens[0].start : tokens[-1].end].split()) if tokens else ""

    def block(self, token: int) -> int:
        return bisect_right(self.blocks, token) - 1

    def whole(self) -> Iterator[str]:
        return (f"[{n}] {self.words(*block)}" for n, block in enumerate(zip(self.blocks, self.ends, strict=True)))

    def names(self) -> dict[str, str]:
        uses: dict[str, list[MentionCandidate]] = defaultdict(list)
        for phrase in find_mention_candidates(self.book.parse, self.document.probes, self.book.speech):
            if phrase.kind == "name":
                uses[phrase.form].append(phrase)
        forms = sorted(uses, key=lambda form: -len(uses[form]))
        rare = forms[FREQUENT_NAMES:] if not self.book.labels.names else []
        chosen = forms[:FREQUENT_NAMES] + self.draw.sample(rare, min(RARE_NAMES, len(rare)))
        lines = {}
        for form in (form for form in chosen if form not in self.book.labels.names):
            samples = dict.fromkeys([uses[form][0], uses[form][len(uses[form]) // 2]])
            shown = (f"[{self.block(x.first)}] {self.words(x.first - 6, x.stop + 6)}" for x in samples)
            lines[form] = f"{len(lines) + 1}. {form} ({len(uses[form])}) {' | '.join(shown)}"
        return lines

    def outline(self) -> Iterator[str]:
        lines = [(self.book.token_at(x.start), f"HEADING {x.title}") for x in self.book.text.chapters]
        for start, stop in ((turn.tokens.start, turn.tokens.stop) for turn in self.document.outer_turns):
            if stop - start >= LONG_TURN:
                around = f"{self.words(start - 22, start)} >> {self.words(start, start + 45)} ..."
                lines.append((start, f"QUOTATION to [{self.block(stop - 1)}]: {around} {self.words(stop - 12, stop)}"))
        own = Counter(x.first // STRETCH for x in self.document.phrases if x.person == 1 and not x.spoken)
        for stretch in range(len(self.tokens) // STRETCH + 1):
            if not stretch or (own[stretch] > 3) != (own[stretch - 1] > 3):
                lines.append((stretch * STRETCH, f'From about here, "I" in the narration: {own[stretch] > 3}'))
        return (f"[{self.block(token)}] {line}" for token, line in sorted(lines))

    def passages(self, count: int) -> Iterator[range]:
        """Spread over the book, and clear of those that are labelled."""
        taken = [self.book.parse.covering(passage) for passage in self.book.labels.passages]
        share = max(len(self.tokens) / max(count, 1), 1)
        for number in range(count):
            for _ in range(20):
                start = self.blocks[self.block(int(number * share + max(share - PASSAGE, 0) * self.draw.random()))]
                stop = self.ends[self.block(start + int(min(PASSAGE, share + BLOCK)) - BLOCK)]
                start = max([start, *(x.stop for x in taken if x.start <= start < x.stop)])
                if start < stop and all(stop <= x.start or x.stop <= start for x in taken):
                    taken.append(range(start, stop))
                    yield taken[-1]
                    break

    def marked(self, passage: range) -> tuple[str, dict[str, Any]]:
        """The passage with its items numbered, and their offsets. "It" is hardly ever a person, and is left out."""
        tokens, parse = self.tokens, self.book.parse
        mentions = [x for x in self.document.phrases if x.first in passage and x.person == 3 and not x.predicate]
        mentions = [x for x in mentions if x.form not in ("it", "its", "itself")]
        quotes = [x.start for x in self.book.speech if x.kind == "direct" and self.book.token_at(x.start) in passage]
        sentences = {parse.sentences[tokens[i].sentence].start for i in passage[BETWEEN_POINTS // 2 :: BETWEEN_POINTS]}
        points = [tokens[i].start for i in sorted(sentences) if i in passage]
        marks = [(tokens[x.stop - 1].end, 0, f"{{{n}}}") for n, x in enumerate(mentions, 1)]
        marks += [(at, 1, f"<p{n}>") for n, at in enumerate(points, 1)]
        marks += [(at, 2, f"<q{n}>") for n, at in enumerate(quotes, 1)]
        span = parse.span(passage)
        pieces, done = (
            [f"BEFORE (not to label): ...{self.words(passage.start - LEAD_IN, passage.start)}\n-----\n"],
            span.start,
        )
        for at, _, mark in sorted(marks):
            pieces += [parse.content[done:at], mark]
            done = at
        heads = [tokens[x.head].start for x in mentions]
        offsets = {"start": span.start, "end": span.end, "": heads, "q": quotes, "p": points}
        return "".join(pieces) + parse.content[done : span.end], offsets


def write_sheets(book: Book, folder: Path, count: int) -> None:
    sheets = Sheets(book, book.document)
    names, passages = sheets.names(), list(sheets.passages(count))
    marked = [sheets.marked(passage) for passage in passages]
    files: dict[str, Sequence[str]] = {
        "book.txt": list(sheets.whole()),
        "people.txt": [f"{key} {person['name']}" for key, person in book.labels.people.items()],
        "names.txt": list(names.values()),
        "outline.txt": [] if book.labels.tellings else list(sheets.outline()),
        "passages.txt": [
            f"===== passage {n}, from block {sheets.block(tokens.start)}\n{text}\n"
            for n, (tokens, (text, _)) in enumerate(zip(passages, marked, strict=True), 1)
        ],
    }
    blocks = [
        (sheets.tokens[a].start, sheets.tokens[b - 1].end) for a, b in zip(sheets.blocks, sheets.ends, strict=True)
    ]
    key = {"blocks": blocks, "forms": list(names), "passages": [x for _, x in marked]}
    (folder := folder / book.labels.name).mkdir(parents=True, exist_ok=True)
    for name, lines in (files | {"key.json": [json.dumps(key)]}).items():
        (folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def main() -> None:
    folder, count, *names = sys.argv[1:]
    for_each([novel(name) for name in names], lambda book: write_sheets(book, Path(folder), int(count)))


if __name__ == "__main__":
    main()
