"""The sheets on which a novel's plot is labelled, as `guidelines/novel-events.md` says.

python -m evaluation.labelling.novel_events write FOLDER NAME...
python -m evaluation.labelling.novel_events store FOLDER NAME...    checks and stores the answers
"""

import json
import re
import sys
from pathlib import Path

from evaluation.datasets.books import Book, novel
from evaluation.datasets.files import LABELS

PART = 80_000  # Characters.

_EVENT = re.compile(r"(\d+) at ([\d ]+?) *(!?) *\| *([^|]+?) *(?:\| *because ([\d ]+))?")


def write(folder: Path, name: str) -> None:
    """Writes the book with numbered sentences, and the offsets of those."""
    parse, parts = Book(novel(name)).parse, [""]
    spans = [parse.span(sentence) for sentence in parse.sentences]
    for number, (sentence, span) in enumerate(zip(parse.sentences, spans, strict=True)):
        opens = parse.paragraphs[parse.tokens[sentence.start].paragraph].start == sentence.start
        if len(parts[-1]) > PART:
            parts.append("")
        parts[-1] += "{}[{}] {}".format(
            "\n" if opens else " ", number, " ".join(parse.content[span.start : span.end].split())
        )
    folder.mkdir(parents=True, exist_ok=True)
    for number, part in enumerate(parts, 1):
        (folder / f"part-{number:02}.txt").write_text(part.strip() + "\n", encoding="utf-8")
    (folder / "sentences.json").write_text(json.dumps([(span.start, span.end) for span in spans]))


def store(folder: Path, name: str) -> None:
    """Checks the answers, and stores them with offsets in place of the numbers of sentences."""
    spans = json.loads((folder / "sentences.json").read_text())
    *lines, last = filter(None, map(str.strip, (folder / "answers.txt").read_text(encoding="utf-8").splitlines()))
    order, events = [int(x) for x in last.removeprefix("order").split()], []
    if sorted(order) != list(range(1, len(lines) + 1)):
        raise SystemExit(f"{name}: `order` must hold each event once.")
    for number, line in enumerate(lines, 1):
        if not (match := _EVENT.fullmatch(line)) or int(match[1]) != number:
            raise SystemExit(f"{name}: event {number} is not in the right form: {line}")
        causes = [int(x) for x in (match[5] or "").split()]
        if any(x not in order[: order.index(number)] for x in causes):
            raise SystemExit(f"{name}: a cause of event {number} does not come before it in `order`.")
        events.append(
            {
                "text": match[4],
                "spans": [spans[int(x)] for x in match[2].split()[:4]],
                "turning": bool(match[3]),
                "order": order.index(number),
                "causes": [x - 1 for x in causes],
            }
        )
    rows = "".join(json.dumps(event, ensure_ascii=False) + "\n" for event in events)
    (LABELS / "novel-events" / f"{name}.jsonl").write_text(rows, encoding="utf-8")
    print(f"{name}: {len(events)} events, {sum(len(event['causes']) for event in events)} links")


if __name__ == "__main__":
    for book in sys.argv[3:]:
        {"write": write, "store": store}[sys.argv[1]](Path(sys.argv[2], book), book)
