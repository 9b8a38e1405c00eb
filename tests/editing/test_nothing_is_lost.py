"""The page's corrections beside a text editor, the command line, a second tab and a crash."""

import shutil
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest

import emplot
from emplot.editing import files, history
from emplot.editing.rerun import is_behind, rerun
from emplot.model.errors import InputError


def lost(desk):
    return [step.label for step in history.overwritten_steps(desk.folder, desk.history)]


def test_the_command_line_gives_the_same_result_as_the_page(desk, command, english_example):
    desk.correct("Merge", who="alice", into="martha")
    desk.correct("RewordEvent", event=desk.shown(desk.plot.events[1]), text="Martha had a brother.")
    names = ("plot.json", "report.html", "cast.toml", "edits.toml")
    before = list(map(desk.text, names))
    assert command("analyze", english_example, "-o", desk.folder.parent, "--force").exit_code == 0
    assert list(map(desk.text, names)) == before


def test_the_folder_s_settings_hold_and_the_book_s_file_is_not_needed(tmp_path, command, english_example, desk_for):
    book = shutil.copy(english_example, tmp_path / "bell.txt")
    flags = ("-o", tmp_path, "--chapters", "2-3", "--events", "4", "--no-text", "--title", "Bell")
    command("analyze", book, *flags)
    book.rename(tmp_path / "away")
    desk = desk_for(tmp_path / "bell")
    plot = desk.correct("Rename", who="daniel", name="Dan")
    assert (plot.title, len(plot.chapters), len(plot.events), desk.who("Daniel").name) == ("Bell", 2, 4, "Dan")
    assert "eel traps" not in desk.text("report.html")
    command("analyze", (tmp_path / "away").rename(book), "--force", *flags)
    assert emplot.load(desk.folder) == plot


def test_redo_brings_back_what_undo_took(desk):
    merged = desk.correct("Merge", who="alice", into="martha")
    assert desk.undo() != merged
    assert desk.redo() == merged


def test_undo_takes_only_its_own_change(desk):
    desk.send("Rename", who="owen", name="Reed")
    desk.write("cast.toml", desk.text("cast.toml").replace('"Daniel"', '"Dan"  # as his sister says'))
    desk.undo()
    assert (desk.who("Owen").name, desk.who("Daniel").name) == ("Owen", "Dan")
    assert "# as his sister says" in desk.text("cast.toml")


def test_a_tab_cannot_undo_a_step_that_it_has_not_seen(desk):
    desk.send("Rename", who="owen", name="Reed")
    seen = desk.history.done[-1].label
    desk.send("Rename", who="alice", name="Penn")
    with pytest.raises(InputError, match="another tab"):
        history.undo(desk.folder, seen)
    assert len(desk.history.done) == 2


def test_corrections_at_the_same_moment_all_hold(desk):
    names = {who.id: f"Person {number}" for number, who in enumerate(desk.plot.characters)}
    with ThreadPoolExecutor(len(names)) as tabs:
        list(tabs.map(lambda key: desk.send("Rename", who=key, name=names[key]), names))
    assert {who.id: who.name for who in desk.update().characters} == names
    assert len(desk.history.done) == len(names)


def test_a_save_by_a_text_editor_in_the_midst_of_a_correction_holds(desk):
    saves = iter(['[[place]]\nname = "the mill"\ndrop = true\n'])

    def edit(file):
        file.append("event", {"find": "sold her cow", "drop": True}, listed=True)
        if content := next(saves, None):
            desk.write("edits.toml", content)

    files.rewrite(desk.folder, "edits.toml", edit)
    assert list(tomllib.loads(desk.text("edits.toml"))) == ["place", "event"]


def test_what_a_text_editor_saves_over_is_noticed_and_can_be_put_back(desk):
    in_the_editor = desk.text("cast.toml")
    for name in ("Reed", "Master Reed"):
        desk.correct("Rename", who="owen", name=name)
    desk.correct("SetMention", passage=desk.at("money; [he] mended"), who="alice")
    assert lost(desk) == []
    desk.write("cast.toml", in_the_editor.replace('"Daniel"', '"Dan"'))
    assert lost(desk) == [step.label for step in desk.history.done[1:]]
    history.restore_overwritten(desk.folder)
    desk.update()
    assert (desk.who("Owen").name, desk.who("Daniel").name, lost(desk)) == ("Master Reed", "Dan", [])
    assert desk.holding("money; [he] mended", desk.plot.mentions).character == "alice"


def test_what_the_user_has_deleted_on_purpose_can_be_left_out(desk):
    for name in ("Reed", "Master Reed"):
        desk.correct("Rename", who="owen", name=name)
    desk.correct("DropEvent", event=desk.shown(desk.plot.events[0]))
    (desk.folder / "cast.toml").unlink()
    history.forget_overwritten(desk.folder)
    assert [step.file for step in desk.history.done] == ["edits.toml"]
    assert desk.update() and desk.who("Owen").name == "Owen"


def test_a_correction_that_a_crash_kept_from_the_results_is_applied_later(desk):
    desk.send("Rename", who="owen", name="Reed")
    (desk.folder / history.HISTORY).write_text('{"done": [{"lab')
    assert is_behind(desk.folder, desk.plot)
    assert not is_behind(desk.folder, desk.update())
    assert desk.who("Owen").name == "Reed"


@pytest.mark.parametrize(
    "saved",
    [
        lambda content: content.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda content: content.encode("utf-16"),
        lambda content: content.replace('"Daniel"', "“Daniel”").encode(),
        lambda content: content.rstrip().encode(),
    ],
)
def test_a_file_as_editors_save_it_is_corrected_like_a_clean_one(desk, saved):
    content = saved(f"# Geprüft.\n{desk.text('cast.toml')}")
    (desk.folder / "cast.toml").write_bytes(content)
    desk.correct("Rename", who="owen", name="Ouën")
    assert desk.who("Owen").name == "Ouën" and "# Geprüft." in desk.text("cast.toml")
    assert (b"\r\n" in (desk.folder / "cast.toml").read_bytes()) == (b"\r\n" in content)


def test_a_file_with_a_mistake_is_left_alone_and_its_line_is_named(desk):
    desk.write("edits.toml", '[[event]]\nfind = "sold her cow\n')
    with pytest.raises(InputError, match=r"edits\.toml.*line 2"):
        desk.send("DropEvent", event=desk.shown(desk.plot.events[0]))
    assert desk.text("edits.toml") == '[[event]]\nfind = "sold her cow\n'


def test_no_correction_goes_into_a_file_that_is_not_used(desk, command, english_example, tmp_path):
    (tmp_path / "mine.toml").write_text('[owen]\nname = "Reed"\n')
    command("analyze", english_example, "-o", desk.folder.parent, "--cast", tmp_path / "mine.toml")
    desk.update()
    with pytest.raises(InputError, match="--cast"):
        desk.send("Rename", who="alice", name="Penn")
    desk.correct("DropEvent", event=desk.shown(desk.plot.events[0]))
    assert desk.who("Owen").name == "Reed"


def test_results_of_another_emplot_stay_until_the_user_changes_something(desk):
    older = desk.text("plot.json").replace('"name": "Owen"', '"name": "Ewan"').replace('"name":"Owen"', '"name":"Ewan"')
    assert rerun(desk.folder, desk.reuse) == "current"
    desk.write("plot.json", older)
    assert rerun(desk.folder, desk.reuse) == "outdated"
    assert desk.text("plot.json") == older
    assert rerun(desk.folder, desk.reuse, force=True) == "current" and "Ewan" not in desk.text("plot.json")
