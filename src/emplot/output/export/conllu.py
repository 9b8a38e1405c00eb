"""CoNLL-U: the parse, with each token's scene, speech and character in MISC."""

from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import quote

from emplot.language.annotation import parse_text
from emplot.language.parse import Parse, Token
from emplot.model.plot import Plot
from emplot.model.text import Span, index_at
from emplot.output.citation import chapter_at, page_at

Misc = dict[int, dict[str, list[str]]]  # By token number and key.


def conllu(plot: Plot, *, with_text: bool = True) -> str:
    """The book as CoNLL-U. Without the text, FORM and LEMMA are `_`, as in treebanks whose texts need a licence."""
    parse = parse_text(plot.text, plot.language)
    annotations = _misc_by_token(plot, parse)
    lines = [f"# newdoc id = {_line(plot.title) or 'untitled'}"] if parse.sentences else []
    places, paragraph = {place.id: place.name for place in plot.places}, None
    for number, sentence in enumerate(parse.sentences, 1):
        tokens = parse.tokens[sentence.start : sentence.stop]
        if tokens[0].paragraph != paragraph:
            lines.append("# newpar")
            paragraph = tokens[0].paragraph
        lines.append(f"# sent_id = {number}")
        cited = {"chapter": with_text and chapter_at(plot, tokens[0].start), "page": page_at(plot, tokens[0].start)}
        scene = index_at(tokens[0].start, plot.scenes)
        cited["place"] = with_text and scene is not None and places.get(plot.scenes[scene].place or "")
        lines += [f"# {key} = {_line(value)}" for key, value in cited.items() if value]
        if with_text:
            lines.append(f"# text = {_line(plot.text[tokens[0].start : tokens[-1].end])}")
        lines += _token_lines(plot, tokens, annotations, with_text)
        lines.append("")
    return "".join(f"{line}\n" for line in lines)


def _misc_by_token(plot: Plot, parse: Parse) -> Misc:
    annotations: Misc = defaultdict(lambda: defaultdict(list))

    def annotate(span: Span, key: str, value: str | None) -> None:
        for number in parse.covering(span) if value else ():
            if value and value not in annotations[number][key]:
                annotations[number][key].append(value)

    for speech in plot.speech:
        annotate(speech, "Speech", speech.kind)
        annotate(speech, "Speaker", speech.speaker)
    for mention in plot.mentions:
        annotate(mention, "Character", mention.character)
    for flashback in plot.flashbacks:
        annotate(flashback, "Flashback", "Yes")
    for event in plot.events:
        if event.start is not None and event.end is not None:
            annotate(Span(event.start, event.end), "InferredEvent" if event.inferred else "Event", event.id)
    return annotations


def _token_lines(plot: Plot, tokens: list[Token], annotations: Misc, with_text: bool) -> Iterator[str]:
    first, last = tokens[0].i, tokens[-1].i
    # The parser gives each part between semicolons a tree, and CoNLL-U allows a sentence only one.
    roots = [token.i for token in tokens if token.head == token.i or not first <= token.head <= last]
    for token in tokens:
        head, relation = token.head - first + 1, token.dep
        if token.i in roots:
            head, relation = (0, "root") if token.i == roots[0] else (roots[0] - first + 1, "parataxis")
        misc = {key: ",".join(map(_value, values)) for key, values in annotations.get(token.i, {}).items()}
        misc["TokenRange"] = f"{token.start}:{token.end}"
        if (scene := index_at(token.start, plot.scenes)) is not None:
            misc["Scene"] = str(scene)
        if plot.text[token.end : token.end + 1].strip():
            misc["SpaceAfter"] = "No"
        form, lemma = (plot.text[token.start : token.end], token.lemma) if with_text else ("", "")
        cells = (token.i - first + 1, form, lemma, token.pos, token.tag, token.morph, head, relation, "")
        yield "\t".join([*(_line(str(c)) or "_" for c in cells), "|".join(f"{k}={misc[k]}" for k in sorted(misc))])


def _line(text: str) -> str:
    return " ".join(text.split())


def _value(text: str) -> str:
    return "".join(quote(letter) if letter in "|=,%" or letter.isspace() else letter for letter in text)
