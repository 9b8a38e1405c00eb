"""Plays and other dialogue in which a label names each speaker: `HELEN. You burned it.`, `Richter: Weiter!`"""

import re
from collections import Counter
from collections.abc import Iterator

from emplot.language.parse import Parse
from emplot.model.story import Speech
from emplot.model.text import Span

FEWEST_LABELS = 4  # In a row, with at most `WIDEST_GAP` other paragraphs between two of them.
WIDEST_GAP = 3
RECURRING = 0.6  # The share of a dialogue's labels that stand more than once. Headings and lists do not repeat.

_WORD = r"[^\W\d_][\w'’-]*"
_DIRECTION = r"_?(?:\([^()]*\)|\[[^\[\]]*\])_?"
_LABEL = re.compile(
    rf"_?(?P<name>(?:[^\W\d_]{{1,3}}\. )?{_WORD}(?: {_WORD}){{0,3}})_?(?: ?{_DIRECTION})?(?:[.:]_?(?=\s|$)|(?=\n|$))"
)


def speaker_labels(parse: Parse) -> list[range]:
    """The tokens of each name that labels a speech, in order."""
    return [parse.covering(Span(*label.span("name"))) for dialogue in _dialogues(parse) for label in dialogue.values()]


def labelled_speech(parse: Parse) -> list[Speech]:
    """The direct speech that follows the labels, less the stage directions in brackets.

    A paragraph without a label goes on with the speech if the label stood alone, or if it has an "I" or a "you".
    """
    found: list[Speech] = []
    for dialogue in _dialogues(parse):
        awaited = False
        for index in range(min(dialogue), min(max(dialogue) + 2, len(parse.paragraphs))):
            tokens, label = parse.paragraphs[index], dialogue.get(index)
            span = parse.span(tokens)
            if label or awaited or (index < max(dialogue) and _is_personal(parse, tokens)):
                said = list(_less_directions(parse, Span(label.end() if label else span.start, span.end)))
                found += said
                awaited = not said
    return found


def _dialogues(parse: Parse) -> Iterator[dict[int, re.Match[str]]]:
    """Each run of labels, by paragraph."""
    runs: list[dict[int, re.Match[str]]] = []
    for index, tokens in enumerate(parse.paragraphs):
        span = parse.span(tokens)
        label = _LABEL.match(parse.content, span.start, span.end)
        if label and _may_be_name(parse, label):
            if not runs or index - next(reversed(runs[-1])) > WIDEST_GAP + 1:
                runs.append({})
            runs[-1][index] = label
    return (run for run in runs if _is_dialogue(parse, [label["name"] for label in run.values()]))


def _is_dialogue(parse: Parse, names: list[str]) -> bool:
    """Whether several speakers take turns. Death may be one of them, but a diary's Monday and Tuesday are none."""
    recurring = {name: count for name, count in Counter(names).items() if count > 1}
    if all(name.title() in parse.language.words["not-names"] for name in recurring):
        return False
    return len(names) >= FEWEST_LABELS and len(recurring) > 1 and sum(recurring.values()) >= RECURRING * len(names)


def _may_be_name(parse: Parse, label: re.Match[str]) -> bool:
    """Whether the label looks like a name. "Tom slept." is a sentence."""
    tokens = parse.covering(Span(*label.span("name")))
    words = parse.tokens[tokens.start : tokens.stop]
    particles = parse.language.words["name-particles"]
    if not words[0].text[0].isupper() or words[-1].text.rstrip(".") in parse.language.words["abbreviations"]:
        return False
    if len(words) > 1 and words[0].text.title() in parse.language.words["not-names"]:
        return False
    return words[-1].text[0].isupper() and all(
        not word.text[0].islower() or word.text in particles or word.pos == "ADJ" for word in words
    )


def _is_personal(parse: Parse, tokens: range) -> bool:
    return any(parse.language.words.person_of(parse.tokens[i].lower) in (1, 2) for i in tokens)


def _less_directions(parse: Parse, span: Span) -> Iterator[Speech]:
    directions = re.compile(_DIRECTION).finditer(parse.content, span.start, span.end)
    edges = [span.start, *(edge for direction in directions for edge in direction.span()), span.end]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        tokens = parse.covering(Span(start, end))
        if words := [i for i in tokens if parse.tokens[i].text[0].isalnum() and parse.tokens[i].start >= start]:
            said = parse.span(range(words[0], tokens.stop))
            yield Speech(said.start, said.end, "direct")
