"""Draw events for a judge, each with its passage: python -m benchmarks.accuracy.event_sample RESULTS_FOLDER

training/guidelines/event-sentences.md says how they are judged.
"""

import random
import sys
from pathlib import Path

import emplot

EVENTS, BEFORE, AFTER = 100, 600, 200  # A language; and characters around an event.


def main(folder: Path) -> None:
    plots = [emplot.load(path) for path in sorted(folder.glob("*/plot.json"))]
    for language in ("en", "de"):
        own = [plot for plot in plots if plot.language == language and plot.events]
        draw = random.Random(0)
        shuffled = [draw.sample(plot.events, len(plot.events)) for plot in own]
        turns = sorted((turn, book) for book, events in enumerate(shuffled) for turn in range(len(events)))
        for number, (turn, book) in enumerate(turns[:EVENTS], start=1):
            text, event = own[book].text, shuffled[book][turn]
            passage = f"{text[max(0, event.start - BEFORE) : event.start]}[[{text[event.start : event.end]}]]"
            passage += text[event.end : event.end + AFTER]
            print(f"{language}{number} ({own[book].title}): {event.text}\n    {' '.join(passage.split())}\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
