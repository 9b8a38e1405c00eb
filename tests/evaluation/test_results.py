import re

import pytest

from evaluation import __main__ as command
from evaluation import results

PAGE = """\
| Measure | Texts | Cases | Floor | `--llm` |
|---|---|---|---|---|
| Found <!-- events: found --> | 4 novels | 10 | | 0.50 |
"""
FRACTION = re.compile(r"(?<![\w.])0?\.\d+")
ACCURACY_PAGES = [page for page in results.pages() if "accuracy" in page.relative_to(results.ROOT).as_posix()]


def test_a_marked_row_gets_the_figures_under_its_headings():
    filled = results.fill(PAGE, {"events": {"found": {"cases": 1200, "llm": 0.926, "default": 0.3}}})
    assert filled.splitlines()[2] == "| Found <!-- events: found --> | 4 novels | 1,200 | | 0.93 |"


def test_a_figure_that_was_not_measured_is_taken_out():
    assert results.fill(PAGE, {}).endswith("| 4 novels | not measured | | not measured |\n")


@pytest.mark.parametrize("page", results.pages(), ids=lambda page: page.relative_to(results.ROOT).as_posix())
def test_the_docs_show_the_stored_figures(page):
    text, stored = page.read_text(encoding="utf-8"), results.load()
    assert text == results.fill(text, stored), "Run: python -m evaluation --docs-only"
    for line in text.splitlines():
        if marker := results.MARKER.search(line):
            assert marker[1] in (*command.TASKS, "stac_ablation"), line
            assert results.NOT_MEASURED not in line, line


def test_the_accuracy_pages_have_no_figure_outside_a_marked_cell():
    assert len(ACCURACY_PAGES) > 1
    for page in ACCURACY_PAGES:
        emptied = results.fill(page.read_text(encoding="utf-8"), {})
        assert FRACTION.findall(emptied.replace("0.80 means", "")) == [], page


def test_the_command_stores_a_task_and_fills_its_rows_and_keeps_other_tasks(tmp_path, monkeypatch, capsys):
    published = results.load()["one_go"]
    page = tmp_path / "README.md"
    page.write_text("| What | Win rate |\n|---|---|\n| Causes <!-- one_go: causality --> | 0 |\n")
    (tmp_path / "results.json").write_text('{"scenes": {"de": {"emplot": 0.5}}}')
    monkeypatch.setattr(results, "ROOT", tmp_path)
    monkeypatch.setattr(results, "RESULTS", tmp_path / "results.json")
    monkeypatch.delenv("EMPLOT_DATA", raising=False)
    command.main(["one_go"])
    assert results.load() == {"one_go": published, "scenes": {"de": {"emplot": 0.5}}}
    assert page.read_text().endswith(f"| {published['causality']['win rate']:.2f} |\n")
    assert "causality: win rate" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "message"),
    [(["scnes"], "no such task: scnes"), (["scenes"], "--data must name"), (["--llm", "x:y"], "--llm is only for")],
)
def test_a_wrong_call_says_what_to_do(words, message, monkeypatch, capsys):
    monkeypatch.delenv("EMPLOT_DATA", raising=False)
    with pytest.raises(SystemExit):
        command.main(words)
    assert message in capsys.readouterr().err
