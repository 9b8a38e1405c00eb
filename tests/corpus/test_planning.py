"""What a book's folder remembers, and what overrides it."""

import json
from pathlib import Path

import pytest

import emplot

SCENES = "You carried him upstairs\n"


def settings_of(name):
    return emplot.load(Path("out", name)).provenance.settings


def shows_text(name="first"):
    return "lighthouse" in Path("out", name, "report.html").read_text("utf-8")


def test_a_plain_rerun_keeps_the_settings_and_says_so_in_one_line(analyze, lib, files_in):
    flags = ["--no-text", "--lang", "en", "--narrator", "Mara", "--verbatim", "--events", "4", "--bonds"]
    analyze(lib / "first.txt", *flags)
    before = files_in(Path("out"))
    said = analyze(lib / "first.txt", "--force")
    assert said == f"first: kept from before: {' '.join(flags)} (--reset forgets that).\n"
    assert files_in(Path("out")) == before


def test_a_flag_overrides_one_setting_and_reset_forgets_all(analyze, lib):
    book = lib / "first.txt"
    analyze(book, "--no-text", "--narrator", "Mara", "--no-causal")
    analyze(book, "--narrator", "Edith", "--causal")
    assert (settings_of("first")["narrator"], settings_of("first")["causal"], shows_text()) == ("Edith", True, False)
    analyze(book, "--text")
    assert (settings_of("first")["narrator"], shows_text()) == ("Edith", True)
    analyze(book, "--no-text")
    analyze(book, "--reset", "--events", 3)
    assert (settings_of("first")["narrator"], shows_text()) == (None, True)
    assert "kept from before: --events 3 (" in analyze(book)


def test_chapters_are_not_remembered(analyze, lib):
    analyze(lib / "key.txt", "--chapters", 2)
    analyze(lib / "key.txt")
    assert len(emplot.load("out/key").chapters) == 2


def test_a_remembered_file_is_found_from_anywhere_and_is_no_book(analyze, lib, monkeypatch):
    (lib / "scenes.txt").write_text(SCENES)
    analyze(lib / "second.txt", "--scenes", lib / "scenes.txt")
    monkeypatch.chdir(lib)
    analyze(".", "-o", "../out", "--force")
    assert len(emplot.load("../out/second").scenes) == 2
    assert not Path("../out/scenes").exists()


def test_without_a_remembered_file_the_result_is_kept(analyze, command, lib, files_in):
    Path("scenes.txt").write_text(SCENES)
    analyze(lib / "second.txt", "--scenes", "scenes.txt")
    before = files_in(Path("out"))
    Path("scenes.txt").rename("moved.txt")
    result = command("analyze", lib / "second.txt", "--events", 2)
    assert (result.exit_code, files_in(Path("out"))) == (1, before)
    assert "Give --scenes again" in result.stderr
    analyze(lib / "second.txt", "--scenes", "moved.txt")
    analyze(lib / "second.txt", "--events", 2)
    assert len(emplot.load("out/second").scenes) == 2


def test_a_changed_cell_of_the_table_overrides_what_is_remembered(analyze, lib):
    def narrator(cell, *flags):
        Path("meta.csv").write_text(f"file,narrator,genre\nfirst,{cell},love\n")
        analyze(lib / "first.txt", "--meta", "meta.csv", *flags)
        return settings_of("first")["narrator"]

    assert narrator("Mara", "--narrator", "Edith") == narrator("Mara") == "Edith"
    assert (narrator("Julia"), narrator("")) == ("Julia", None)


def test_damage_does_not_bring_the_text_back(analyze, lib):
    analyze(lib / "first.txt", "--no-text", "--narrator", "Mara")
    Path("out/first/plot.json").write_text("{")
    Path("out/first/report.html").unlink()
    analyze(lib / "first.txt")
    assert (settings_of("first")["narrator"], shows_text()) == ("Mara", False)
    assert not [file for file in Path("out/first").glob(".*") if "lighthouse" in file.read_text()]


@pytest.mark.parametrize("is_cut_short", [False, True])
def test_a_folder_of_the_first_release_remembers_too(analyze, lib, first_release, is_cut_short):
    if is_cut_short:
        Path("out/first/plot.json").write_bytes(Path("out/first/plot.json").read_bytes()[:-500])
    said = analyze(lib / "first.txt", lib / "key.txt")
    assert "first: kept from before: --no-text --narrator Mara --events 4 (" in said
    assert (settings_of("first")["narrator"], shows_text()) == ("Mara", False)
    assert (settings_of("key")["causal"], settings_of("key")["chapters"]) == (False, None)


def test_a_folder_of_the_first_release_without_its_report_does_not_get_the_text_back(analyze, lib, first_release):
    Path("out/first/report.html").unlink()
    assert "until you analyse the book with --text" in analyze(lib / "first.txt")
    assert not shows_text()
    analyze(lib / "first.txt", "--text")
    assert shows_text()


def test_a_result_of_the_first_release_whose_file_is_unknown_is_kept_but_can_be_shared(analyze, lib, first_release):
    before = Path("out/second/plot.json").read_bytes()
    assert "Give --scenes again" in analyze(lib / "second.txt", "--no-text")
    assert Path("out/second/plot.json").read_bytes() == before
    assert "tied to a chair" not in Path("out/second/report.html").read_text("utf-8")


def test_python_remembers_as_the_command_does(lib):
    plot = emplot.analyze(lib / "first.txt", emplot.Settings(narrator="Mara"))
    emplot.save(plot, "out/first", with_text=False)
    emplot.save(plot, "out/first")
    emplot.analyze_many(lib / "first.txt", "out", emplot.Settings(events=2))
    assert (settings_of("first")["narrator"], settings_of("first")["events"], shows_text()) == ("Mara", 2, False)
    emplot.analyze_many(lib / "first.txt", "out", reset=True)
    assert (settings_of("first")["narrator"], shows_text()) == (None, True)


def test_an_empty_cell_that_the_first_release_took_for_a_name_is_not_remembered(analyze, lib, first_release):
    plot = Path("out/first/plot.json")
    plot.write_bytes(plot.read_bytes().replace(b'"narrator":"Mara"', b'"narrator":"NA"'))
    Path("out/first/meta.json").write_text('{"file": "first.txt", "narrator": "NA"}')
    analyze(lib / "first.txt")
    assert settings_of("first")["narrator"] is None


def test_a_setting_that_emplot_refuses_is_not_remembered(analyze, lib, first_release):
    stored = json.loads(Path("out/first/plot.json").read_bytes())
    stored["title"] = stored["provenance"]["settings"]["title"] = 1984
    Path("out/first/plot.json").write_text(json.dumps(stored))
    analyze(lib / "first.txt")
    assert emplot.load("out/first").title == "The Lamp"


def test_bonds_are_remembered_until_they_are_turned_off(analyze, lib):
    analyze(lib / "key.txt", "--bonds")
    Path("out/key/.book.json").unlink()
    assert "kept from before: --bonds (" in analyze(lib / "key.txt")
    analyze(lib / "key.txt", "--no-bonds")
    analyze(lib / "key.txt")
    assert settings_of("key")["bonds"] is False


def test_the_default_bonds_of_the_first_release_were_no_request(analyze, lib, first_release):
    assert settings_of("first")["bonds"] is True
    assert "bonds" not in analyze(lib / "first.txt")
    assert settings_of("first")["bonds"] is False
