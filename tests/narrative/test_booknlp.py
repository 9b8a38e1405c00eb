"""A run of BookNLP, made up for this test. It takes "the carter" for Nora, which only its coreference could say."""

import json
import random
import re
from pathlib import Path

import pytest

import emplot
from emplot.analysis.settings import sha256_of
from emplot.reading.book import is_book, read_book
from emplot.reading.formats.booknlp import read_booknlp

# Each mention is marked [words|cluster], and each quotation with its speaker's cluster.
MARKED = """Chapter I

[Nora|1] drove to the bridge, and [the keeper|2] came out. [The women|3] watched, and [they|3] laughed.

{"[You|1] cannot cross, [madam|4],"|2} said [the keeper|2]. [He|2] shut the gate.

Chapter II

[The carter|1] laughed at [him|2]. {"[I|1] shall wait here."|1}

Then [Hale|5] rode up, and [Nora|1] greeted [him|5].
"""
DIARY = """[I|0] drove to the bridge, and [I|0] waited. [Hale|5] came out, and [he|5] greeted [me|0].

{"[I|0] must cross,"|0} [I|0] said. [Hale|5] shut the gate, and [I|0] drove home.
"""
MARKS = r"[\[{]|\|\d[\]}]"
STORY = re.sub(MARKS, "", MARKED)


@pytest.fixture
def run(tmp_path: Path, request: pytest.FixtureRequest) -> Path:
    marked = getattr(request, "param", MARKED)
    story = re.sub(MARKS, "", marked)
    tokens = ["paragraph_ID\ttoken_ID_within_document\tword\tbyte_onset\tfine_POS_tag\tsyntactic_head_ID"]
    entities, quotes = ["COREF\tstart_token\tend_token\tprop\tcat"], ["quote_start\tquote_end\tchar_id"]
    opened, words, offset = [], [], 0
    for piece in re.findall(r"\|\d[\]}]|\w+|\S", marked):
        if piece in "[{":
            opened.append(len(words))
        elif piece[0] == "|" and piece[2] == "}":
            quotes.append(f"{opened.pop()}\t{len(words) - 1}\t{piece[1]}")
        elif piece[0] == "|":
            form = "PROP" if words[-1] in ("Nora", "Hale") else "NOM" if len(words[-1]) > 4 else "PRON"
            entities.append(f"{piece[1]}\t{opened.pop()}\t{len(words) - 1}\t{form}\tPER")
        else:
            start, tag = story.index(piece, offset), {"women": "NNS", "the": "DT", "The": "DT"}.get(piece, "NN")
            tokens.append(f"{story[:start].count(chr(10) * 2)}\t{len(words)}\t{piece}\t{start}\t{tag}\t0")
            words.append(piece)
            offset = start + len(piece)
    book = json.dumps({"characters": [{"id": 1, "g": {"argmax": "she/her"}}, {"id": 5, "g": None}]})
    (folder := tmp_path / "run").mkdir()
    for suffix, lines in {"tokens": tokens, "entities": entities, "quotes": quotes, "book": [book]}.items():
        (folder / f"salt.{suffix}").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder


def said_of(plot, character):
    return [plot.text[mention.start : mention.end] for mention in plot.mentions if mention.character == character]


def test_its_output_is_a_book_with_its_characters_and_speakers(run):
    plot = emplot.analyze(run / "salt.tokens", emplot.Settings(causal=False))
    assert plot.text == STORY.strip() and [chapter.title for chapter in plot.chapters] == ["Chapter I", "Chapter II"]
    assert {x.name: x.gender for x in plot.characters} == {"Nora": "female", "the keeper": "male", "Hale": "male"}
    assert said_of(plot, "nora") == ["Nora", "You", "The carter", "I", "Nora"]
    assert [speech.speaker for speech in plot.speech if speech.kind == "direct"] == ["keeper", "nora"]


def test_it_serves_for_a_chapter_of_another_edition(run, tmp_path):
    paragraphs = re.sub('"(.*?)"', "“\\1”", STORY).split("\n\n")
    (tmp_path / "salt.html").write_text("<html><p>" + "</p><p>".join(paragraphs), encoding="utf-8")
    plot = emplot.analyze(tmp_path / "salt.html", emplot.Settings(booknlp=run, chapters="2", causal=False))
    assert said_of(plot, "nora") == ["The carter", "I", "Nora"]
    assert [speech.speaker for speech in plot.speech if speech.kind == "direct"] == ["nora"]


def test_a_readers_corrections_hold_for_mentions_and_speakers(run, tmp_path):
    (tmp_path / "cast.toml").write_text('[keeper]\nsame_as = "hale"\n', encoding="utf-8")
    plot = emplot.analyze(run, emplot.Settings(cast=tmp_path / "cast.toml", causal=False))
    assert said_of(plot, "hale") == ["the keeper", "the keeper", "He", "him", "Hale", "him"]
    assert next(speech.speaker for speech in plot.speech if speech.kind == "direct") == "hale"


@pytest.mark.parametrize("run", [DIARY], indirect=True, ids=["diary"])
@pytest.mark.parametrize("name", [None, "Laura"])
def test_its_narrator_tells_and_can_be_named(run, name):
    plot = emplot.analyze(run, emplot.Settings(narrator=name, causal=False))
    (narrator,) = [x for x in plot.characters if x.narrator]
    assert narrator.name == (name or "The Protagonist")
    assert said_of(plot, narrator.id) == ["I", "I", "me", "I", "I", "I"]
    assert [x.teller for x in plot.tellings] == [x.speaker for x in plot.speech if x.kind == "direct"] == [narrator.id]


def test_output_for_another_book_is_refused(run, english_example, german_example):
    with pytest.raises(emplot.InputError, match="of this book's words"):
        emplot.analyze(english_example, emplot.Settings(booknlp=run))
    with pytest.raises(emplot.InputError, match="only English"):
        emplot.analyze(german_example, emplot.Settings(booknlp=run))


def test_a_folder_has_the_book_once_and_notices_a_change_to_any_file(run):
    before = sha256_of(run / "salt.tokens")
    assert [file.name for file in run.iterdir() if is_book(file)] == ["salt.tokens"]
    (run / "salt.txt").write_text(STORY, encoding="utf-8")
    assert [file.name for file in run.iterdir() if is_book(file)] == ["salt.txt"]
    assert sha256_of(run / "salt.tokens") != before


def test_damaged_output_is_read_soundly_or_refused(run):
    text, refused = read_book(run), 0
    for seed in range(200):
        chance = random.Random(seed)
        file = chance.choice(sorted(run.iterdir()))
        whole = file.read_text(encoding="utf-8")
        start, end = chance.choice([match.span() for match in re.finditer(r"\w+|\s", whole)])
        file.write_text(
            whole[:start] + chance.choice(["", "\t", "\n", "-1", "7", "9" * 12, "x"]) + whole[end:], "utf-8"
        )
        try:
            found = read_booknlp(run, text)
            assert all(0 <= span.start < span.end <= len(text.content) for span in (*found.entities, *found.quotes))
        except emplot.InputError:
            refused += 1
        file.write_text(whole, encoding="utf-8")
    assert 20 < refused < 180
