"""The corpus report quotes no book whose own report does not."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

import emplot


def quoted_books(page):
    return set(re.findall(r"<blockquote><p>[^<]*</p>\s*<cite>\s*(?:[^<]*? in )?\s*(The [\w ]+)", page))


@pytest.fixture
def report(command):
    def write(*flags):
        assert command("report", "out", *flags).exit_code == 0
        return Path("out/corpus.html").read_text("utf-8")

    return write


def test_a_book_without_text_gives_neither_passages_nor_chapter_titles(analyze, lib, report):
    analyze(lib)
    plot = emplot.load("out/key")
    plot = replace(plot, chapters=tuple(replace(c, title=f"{c.title}: The Axe") for c in plot.chapters))
    emplot.save(plot, "out/key")
    assert "The Lost Key" in quoted_books(page := report())
    assert "The Axe" in page
    emplot.save(plot, "out/key", with_text=False)
    assert quoted_books(page := report("--text")) == {"The Lamp", "The Cellar"}
    assert "The Axe" not in page


def test_a_book_of_the_first_release_is_followed_too(first_release, report):
    assert quoted_books(report()) == {"The Lost Key", "The Cellar"}


@pytest.mark.parametrize("is_of_first_release", [False, True])
def test_a_report_without_text_stays_so(first_release, report, is_of_first_release):
    page = report("--no-text")
    if is_of_first_release:
        Path("out/corpus.html").write_text(re.sub('<meta name="emplot-text"[^>]*>', "", page), "utf-8")
    assert not quoted_books(report())
    assert quoted_books(report("--text"))
