import json
from collections import Counter

import pytest

from evaluation.datasets import reference_graphs, story_graphs
from evaluation.datasets.__main__ import main as check_data_folder
from evaluation.datasets.files import LABELS, json_lines, read, records, table
from evaluation.datasets.texts import catalogue, read_text


def repeated(keys):
    counts = Counter(keys)
    assert counts
    return [key for key, count in counts.items() if count > 1]


def novels():
    return {path.stem: json.loads(read(path)) for path in LABELS.glob("novels/*.json")}


@pytest.mark.parametrize("name", ["eventfulness.tsv", "plot-relevance.tsv", "warmth.tsv"])
def test_a_passage_has_one_rating(name):
    assert repeated(tuple(row.values())[:-1] for row in table(LABELS / name)) == []


@pytest.mark.parametrize("name", ["verdicts/broad.jsonl", "verdicts/likely.jsonl"])
def test_a_sheet_has_one_verdict_on_an_event_or_link(name):
    assert repeated((x["work"], str(x.get("event") or x["link"])) for x in json_lines(LABELS / name)) == []


def test_a_mention_quotation_or_point_has_one_label():
    keys = []
    for name, record in novels().items():
        for passage in record["passages"]:
            keys += [(name, "mention", at) for offsets in passage["mentions"].values() for at in offsets]
            keys += [(name, kind, item[0]) for kind in ("quotes", "present") for item in passage[kind]]
    for record in json_lines(LABELS / "cast" / "references.jsonl"):
        offsets = [at for own in record["referents"].values() for at in own]
        assert record["start"] <= min(offsets) and max(offsets) < record["end"]
        keys += [(record["file"], at) for at in offsets]
    assert repeated(keys) == []


def test_no_other_file_labels_a_thing_twice():
    sentences = [row for path in LABELS.glob("sentences/*.tsv") for row in table(path)]
    assert repeated((row["story"], row["text"]) for row in sentences) == []
    assert repeated((x["book"], x["start"], x["end"]) for x in json_lines(LABELS / "flashbacks.jsonl")) == []
    assert repeated((x["book"], *y[:2]) for x in json_lines(LABELS / "places.jsonl") for y in x["passages"]) == []
    assert repeated((x["id"], *y) for x in json_lines(LABELS / "extracted-links.jsonl") for y in x["spans"]) == []
    assert repeated(row["id"] for row in table(LABELS / "sources.csv")) == []


def test_every_labelled_text_has_a_checksum():
    sources = {record["source"] for record in novels().values()}
    sources |= {row["file"] for row in story_graphs.sources().values() if not row["record"]}
    for name in ("cast/references.jsonl", "speakers-de.jsonl", "speech-en.jsonl"):
        sources |= {record["file"] for record in json_lines(LABELS / name)}
    sources |= {graph["file"] for name in ("story-graphs", "novel-graphs") for graph in records(name, "dev")}
    assert sources - set(catalogue()) == set()


def test_ratings_lie_inside_their_texts():
    lengths = {name: int(catalogue()[record["source"]]["length"]) for name, record in novels().items()}
    lengths |= {name: int(row["end"]) - int(row["start"]) for name, row in story_graphs.sources().items()}
    for name in ("eventfulness.tsv", "plot-relevance.tsv", "warmth.tsv"):
        for work, start, end, *_ in map(dict.values, table(LABELS / name)):
            assert 0 <= int(start) < int(end) <= lengths[work]


def test_another_edition_of_a_labelled_text_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("EMPLOT_DATA", str(tmp_path))
    source = records("story-graphs", "dev")[0]["file"]
    with pytest.raises(SystemExit, match="there is no such file"):
        read_text(source)
    (tmp_path / source).parent.mkdir()
    (tmp_path / source).write_text("Della counted her money.")
    with pytest.raises(SystemExit, match="is not the text that was labelled"):
        reference_graphs.story_graphs()


def test_the_check_of_the_data_folder_names_a_split_that_lacks_records(tmp_path, monkeypatch):
    monkeypatch.setenv("EMPLOT_DATA", str(tmp_path))
    (tmp_path / "scenes-de").mkdir()
    (tmp_path / "scenes-de" / "dev.jsonl").write_text('{"id": "krambambuli"}\n')
    with pytest.raises(SystemExit, match=r"scenes-de: the records of dev .* 1 are missing, and 0 are not listed"):
        check_data_folder()
