"""A book's folder that is corrected as the page does it."""

import logging
import shutil

import msgspec
import pytest

import emplot
from emplot.analysis.stage_memo import StageMemo
from emplot.editing import history
from emplot.editing.corrections import AnyCorrection, apply_correction
from emplot.editing.quoting import Quoter
from emplot.editing.rerun import rerun


class Desk:
    def __init__(self, folder, reuse):
        self.folder, self.reuse, self.plot = folder, reuse, emplot.load(folder)

    def send(self, do, **fields):
        """Only into the file."""
        correction = msgspec.convert({"do": do, **fields}, AnyCorrection)
        apply_correction(self.folder, self.plot, Quoter(self.plot.text), correction)

    def correct(self, do, **fields):
        self.send(do, **fields)
        return self.update()

    def update(self):
        rerun(self.folder, self.reuse)
        self.plot = emplot.load(self.folder)
        return self.plot

    def undo(self):
        history.undo(self.folder, self.history.done[-1].label)
        return self.update()

    def redo(self):
        history.redo(self.folder, self.history.undone[-1].label)
        return self.update()

    @property
    def history(self):
        return history.read_history(self.folder)

    def text(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def write(self, name, content):
        (self.folder / name).write_text(content, encoding="utf-8")

    def span(self, words):
        """Where the words stand, or the part of them in brackets."""
        before, bracket, rest = words.partition("[")
        start = self.plot.text.index(words.replace("[", "").replace("]", "")) + len(before) * len(bracket)
        return emplot.Span(start, start + len(rest.partition("]")[0] if bracket else words))

    def at(self, words):
        """As the page counts."""
        span = self.span(words) if isinstance(words, str) else words
        return {end: len(self.plot.text[: getattr(span, end)].encode("utf-16-le")) // 2 for end in ("start", "end")}

    def holding(self, words, items):
        span = self.span(words)
        return next((item for item in items if item.start < span.end and span.start < item.end), None)

    def shown(self, event):
        return {"id": event.id, "passage": self.at(event)}

    def who(self, name):
        return next((who for who in self.plot.characters if name in (who.name, *who.aliases)), None)


@pytest.fixture(scope="session")
def first_result(tmp_path_factory, command, english_example):
    out = tmp_path_factory.mktemp("first")
    assert command("analyze", english_example, "-o", out).exit_code == 0
    return out / english_example.stem


@pytest.fixture(scope="session")
def desk_for():
    reuse = StageMemo()
    return lambda folder: Desk(folder, reuse)


@pytest.fixture
def desk(first_result, tmp_path, desk_for):
    return desk_for(shutil.copytree(first_result, tmp_path / "out" / first_result.name))


@pytest.fixture
def quiet_desk(desk, caplog, first_result):
    """The test also fails if a correction draws a warning, or if undoing all of them leaves a trace."""
    yield desk
    assert not desk.plot.warnings
    assert not [record.message for record in caplog.get_records("call") if record.levelno >= logging.WARNING]
    assert not history.overwritten_steps(desk.folder, desk.history)
    while desk.history.done:
        history.undo(desk.folder, desk.history.done[-1].label)
    desk.update()
    assert not (desk.folder / "edits.toml").exists()
    for name in ("cast.toml", "plot.json", "report.html"):
        assert (desk.folder / name).read_bytes() == (first_result / name).read_bytes()
