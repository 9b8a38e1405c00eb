"""compare, similar, topics, motifs and evaluate."""

import csv
import json
from dataclasses import replace

import pytest

from benchmarks.made_up_plots import made_up_plot, write_corpus, write_plot


@pytest.fixture(scope="module")
def meta(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("comparing") / "out", 4)


@pytest.fixture(scope="module")
def folder(meta):
    return meta.parent / "out"


def test_compare_writes_a_square_table_with_names(command, folder, tmp_path):
    assert command("compare", folder, "--by", "series", "-o", tmp_path / "d.csv").exit_code == 0
    head, *rows = csv.reader((tmp_path / "d.csv").read_text().splitlines())
    assert head[1:] == [row[0] for row in rows] == [f"{genre}{k}" for genre in ("horror", "romance") for k in range(4)]
    assert float(rows[0][1]) == 0 < float(rows[0][2]) < float(rows[0][8])
    assert command("compare", folder, "--by", "series").stdout == (tmp_path / "d.csv").read_text()


def test_books_of_two_languages_can_be_compared_by_plot(command, english_plot, german_plot, tmp_path):
    write_plot(tmp_path / "Fähre, die", english_plot)
    write_plot(tmp_path / "well", german_plot)
    result = command("similar", tmp_path, "well")
    assert "(Fähre, die)" in result.stdout
    assert "Scenes that align" in result.stdout
    assert "languages" not in result.stderr
    assert "mixes languages" in command("compare", tmp_path, "--by", "tfidf").stderr


@pytest.mark.parametrize("name", ["horror1", "HORROR 1", "books/horror1.txt.gz"])
def test_similar_knows_a_book_by_name_title_or_file(command, folder, name):
    found = json.loads(command("similar", folder, name, "-n", 3, "--json").stdout)
    assert {neighbour["name"] for neighbour in found["neighbours"]} == {"horror0", "horror2", "horror3"}


def test_a_title_cannot_steer_the_terminal(command, tmp_path):
    for seed in range(2):
        write_plot(tmp_path / f"b{seed}", made_up_plot("horror", seed, title="Red\x1b]0;x\x07"))
    assert "Red ]0;x " in command("similar", tmp_path, "b0").stdout


def test_saved_topics_do_what_their_background_folder_does(command, folder, tmp_path):
    write_corpus(tmp_path / "few", 2)
    listing = command("topics", folder, "-o", tmp_path / "topics.npz").stdout
    narration, speech = listing.split("Mostly in speech")
    assert "voyage" in narration
    assert "farewell" in speech
    own, from_folder, from_file = (
        command("compare", tmp_path / "few", "--by", "series+topics", *flags).stdout
        for flags in ([], ["--background", folder], ["--background", tmp_path / "topics.npz"])
    )
    assert own != from_folder == from_file


def test_motifs_show_the_planted_sequence_with_its_passages(command, folder, meta):
    lines = command("motifs", folder, "--meta", meta).stdout.splitlines()
    at = lines.index("  captivity → rescue")
    assert "by chance" in lines[at + 1]
    assert all(line.startswith("    > ") and ", scene " in line for line in lines[at + 2 : at + 4])


def test_evaluate_prints_the_share_closer_than_altered(command, folder, meta):
    outcome = json.loads(command("evaluate", "reorder", folder, "--meta", meta, "--json").stdout)
    assert outcome["closer_than_altered"] == 1
    assert list(outcome["parts"]) == ["2-1-3", "1-3-2", "3-2-1"]


def test_evaluate_tries_the_variants(command, folder, meta):
    table = command("evaluate", "genre", folder, "--meta", meta, "--variants", "--scenes", 5).stdout
    assert "series+topics, 5 scenes by relevance" in table
    assert "graph+attributes" in table


def test_evaluate_gives_each_score_an_interval(command, folder, meta):
    outcome = json.loads(command("evaluate", "shuffle", folder, "--meta", meta, "--json").stdout)
    assert outcome["interval"] == pytest.approx([0.6756, 1], abs=1e-4)  # Wilson's, for eight of eight.
    assert outcome["part_intervals"].keys() == outcome["parts"].keys()
    assert "1.000  0.676 to 1.000" in command("evaluate", "shuffle", folder, "--meta", meta).stdout


@pytest.fixture(scope="module")
def two_languages(tmp_path_factory):
    """Four short English horror tales, and four long German romances by one author."""
    folder = tmp_path_factory.mktemp("languages") / "out"
    meta = write_corpus(folder, 4)
    for seed in range(4):
        write_plot(folder / f"romance{seed}", replace(made_up_plot("romance", seed, 50), language="de", author="Grimm"))
    return folder, "--meta", meta


def test_evaluate_says_what_coincides_with_the_groups(command, two_languages):
    text = command("evaluate", "genre", *two_languages).stdout
    assert "Language coincides with the groups: it alone gives an AUC of 1.00 (horror: 4 in English; romance: 4" in text
    assert "alone: narration (0.50)." in text
    confounds = json.loads(command("evaluate", "genre", *two_languages, "--json").stdout)["confounds"]
    assert [each["trait"] for each in confounds if each["coincides"]] == ["language", "length", "author"]


def test_groups_that_differ_in_nothing_else_get_no_caution(command, folder, meta):
    text = command("evaluate", "genre", folder, "--meta", meta).stdout
    assert "Caution" not in text
    assert "Not known, so not checked: author." in text


def test_motifs_keep_to_one_language(command, two_languages):
    found = json.loads(command("motifs", *two_languages, "--json").stdout)
    assert found["books"] == {"en": 4, "de": 4}
    groups = {(kind["language"], passage["book"][:-1]) for kind in found["kinds"] for passage in kind["passages"]}
    assert groups == {("en", "horror"), ("de", "romance")}
    assert "In German (books: 4)" in command("motifs", *two_languages).stdout


def test_books_without_a_genre_or_in_a_small_one_are_named_and_left_out(command, folder, tmp_path):
    rows = (
        "\ufeffFile;Kind\nhorror0;dark\nhorror1;Dark\nhorror2;Dark\nhorror3;DARK\n;\nromance0;Light\nromance1;Light\n"
    )
    (tmp_path / "meta.csv").write_text(rows, encoding="utf-8")
    grouped = (folder, "--meta", tmp_path / "meta.csv", "--column", "Kind")
    result = command("evaluate", "shuffle", *grouped, "--json")
    assert json.loads(result.stdout)["books"] == {"Dark": 4}
    assert "romance0, romance1, romance2, romance3" in result.stderr
    refused = command("evaluate", "genre", *grouped)
    assert (refused.exit_code, refused.stdout) == (1, "")
    assert "two groups of 4 books each, since fewer pass it by chance. There are: 4 Dark, 2 Light." in refused.stderr


def test_a_book_too_short_to_shuffle_is_named_and_left_out(command, tmp_path):
    for name, scenes in {"a": 10, "b": 12, "c": 14, "d": 16, "fable": 1}.items():
        write_plot(tmp_path / name, made_up_plot("horror", 0, scenes))
    result = command("evaluate", "shuffle", tmp_path, "--json")
    assert json.loads(result.stdout)["books"] == {"all": 4}
    assert "leaves out fable" in result.stderr


def test_a_cut_by_relevance_needs_a_causal_graph(command, tmp_path):
    for seed in range(4):
        plot = made_up_plot("horror", seed)
        scenes = tuple(replace(scene, relevance=None) for scene in plot.scenes)
        write_plot(tmp_path / f"b{seed}", replace(plot, scenes=scenes, events=(), links=()))
    assert command("evaluate", "shuffle", tmp_path).exit_code == 0
    assert "--no-causal" in command("evaluate", "shuffle", tmp_path, "--keep", "relevance").stderr


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("similar DIR horor1", "such as horror1"),
        ("evaluate genre DIR", "Give --meta"),
        ("evaluate genre DIR --meta META --genre western", "These are: horror, romance"),
        ("motifs DIR --meta META --column decade", "The columns are: file, genre, year"),
        ("compare DIR --by series+topics --background META", "holds no topics"),
    ],
)
def test_a_mistake_gets_one_line_of_advice(command, folder, meta, words, advice):
    result = command(*({"DIR": folder, "META": meta}.get(word, word) for word in words.split()))
    assert (result.exit_code, result.stdout) == (1, "")
    (line,) = result.stderr.splitlines()
    assert advice in line
