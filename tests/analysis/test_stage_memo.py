"""Analysing a book again with what the last analysis has left in memory."""

import shutil
from collections import Counter

import pytest

import emplot
from emplot.analysis import graph_stages, stages, story_stages
from emplot.analysis.stage_memo import StageMemo
from emplot.analysis.stages import analyze_book
from emplot.output.plot_json import dumps
from emplot.storage import cache

RENAMED = '[martha]\nname = "Mattie"\n'
MERGED = '[alice]\nsame_as = "Daniel"\n'
SPEAKER = '[[passage]]\nwords = "It would not save the doorstep"\nspeaker = "Daniel"\n'
MISFIT = '[[passage]]\nwords = "the dragon woke up at last"\nspeaker = "Daniel"\n'
REWORDED = '[[event]]\nfind = "she gave him her own red scarf"\ntext = "Martha gave Owen her scarf."\n'
ADDED = '[[event]]\npassage = "The miller had a black eye"\ntext = "Mr. Crane showed a black eye."\n'
LINKED = '[[link]]\ncause = "Alice made tea"\neffect = "she forgave him"\n'
PLACED = '[[scene]]\npassage = "Alice made tea"\nplace = "the parlour"\n'
EARLIER = '[[flashback]]\npassage = "Twelve years passed"\nuntil = "out to sea"\n'
SPLIT = '[[boundary]]\npassage = "He unbuttoned his coat"\n'
MOVED = '[[order]]\nfind = "He left in a rage"\nfirst = true\n'


@pytest.mark.parametrize("as_text", [False, True])
def test_each_result_is_that_of_a_fresh_analysis(english_example, corrected, as_text):
    book = stages.load_book(english_example, emplot.Settings())[0] if as_text else english_example
    steps = [
        ("", "", {}),
        ("", REWORDED, {}),
        (RENAMED, REWORDED + ADDED, {}),
        (RENAMED, REWORDED + ADDED.replace("showed", "hid") + LINKED, {}),
        (RENAMED + MERGED, REWORDED + ADDED + LINKED + PLACED + EARLIER, {}),
        (RENAMED + MERGED, SPLIT + ADDED + LINKED + MOVED, {}),
        (SPEAKER, SPLIT + ADDED + LINKED + MOVED, {}),
        ("", SPLIT, {}),
        (SPEAKER, ADDED, {"events": 8}),
        (SPEAKER, ADDED, {"causal": False, "min_scene_words": 300}),
        (SPEAKER, ADDED, {"chapters": "3-5"}),
    ]
    reuse, results = StageMemo(), []
    for cast, edits, others in [*steps, steps[0]]:
        settings = corrected(cast, edits, **others)
        results.append(dumps(analyze_book(book, settings, reuse=reuse)))
        assert results[-1] == dumps(analyze_book(book, settings))
    assert len(set(results)) == len(steps)


def test_a_changed_book_or_file_of_scenes_is_read_again(english_example, tmp_path):
    book, scenes, reuse = tmp_path / "ferry.txt", tmp_path / "scenes.txt", StageMemo()
    shutil.copy(english_example, book)
    for count, lines in enumerate(["Twelve years passed", "Twelve years passed\nAlice made tea"], start=2):
        scenes.write_text(lines)
        assert len(analyze_book(book, emplot.Settings(scenes=scenes), reuse=reuse).scenes) == count
    book.write_text(book.read_text("utf-8").replace("eel traps", "lobster pots"), "utf-8")
    assert "lobster pots" in analyze_book(book, emplot.Settings(scenes=scenes), reuse=reuse).text


def test_only_the_stages_whose_inputs_have_changed_are_repeated(english_example, corrected, monkeypatch):
    calls, reuse = Counter(), StageMemo()

    def counted(name, stage):
        return lambda *given, **named: calls.update([name]) or stage(*given, **named)

    watched = {
        stages: ("load_book", "annotate_text"),
        story_stages: ("build_cast", "correct_cast", "build_story"),
        graph_stages: ("cached_result", "reword_graph"),
    }
    for module, names in watched.items():
        for name in names:
            monkeypatch.setattr(module, name, counted(name, getattr(module, name)))

    def repeated(cast, edits):
        calls.clear()
        analyze_book(english_example, corrected(cast, edits), reuse=reuse)
        return set(calls)

    assert {"load_book", "annotate_text", "build_cast", "build_story", "cached_result"} == repeated("", "")
    assert repeated(RENAMED, "") == {"correct_cast", "build_story", "reword_graph"}
    assert repeated(RENAMED, REWORDED + LINKED + PLACED + MOVED) == set()
    assert repeated(RENAMED, SPLIT) == {"build_story", "reword_graph"}
    assert repeated("", "") == set()


def test_a_stage_that_is_not_repeated_still_gives_its_warnings(english_example, corrected, caplog):
    reuse = StageMemo()
    for edits in ("", REWORDED):
        caplog.clear()
        analyze_book(english_example, corrected(MISFIT, edits), reuse=reuse)
        assert ["this correction is not used" in message for message in caplog.messages] == [True]


def test_warming_up_changes_no_result(english_example, corrected):
    reuse = StageMemo()
    analyze_book(english_example, corrected(RENAMED), reuse=reuse)
    reuse.warm_up()
    settings = corrected(RENAMED + SPEAKER, ADDED)
    assert dumps(analyze_book(english_example, settings, reuse=reuse)) == dumps(analyze_book(english_example, settings))


def test_a_large_file_is_read_once_and_warned_of_each_time(tmp_path, monkeypatch, caplog):
    book = tmp_path / "long.txt"
    book.write_bytes("Zoë opened the door and went into the “garden”.\n\n".encode() * 2000 + b"It was \xff night.")
    first, warnings = stages.load_book(book, emplot.Settings()), list(caplog.messages)
    monkeypatch.setattr(stages, "read_book", None)
    assert (stages.load_book(book, emplot.Settings()), caplog.messages, len(warnings)) == (first, warnings * 2, 1)


def test_a_new_process_does_not_read_the_uncorrected_story_again(english_example, corrected, monkeypatch):
    first = analyze_book(english_example, corrected())
    told = first.text[first.events[1].start : first.events[1].end]
    casts, build_story = [], story_stages.build_story
    monkeypatch.setattr(story_stages, "build_story", lambda *given: casts.append(given[1].cast) or build_story(*given))
    monkeypatch.setattr(graph_stages, "choose_events", None)
    plot = analyze_book(english_example, corrected(RENAMED, REWORDED.replace("she gave him her own red scarf", told)))
    assert ["Mattie" in [one.name for one in cast.characters] for cast in casts] == [True]
    assert "Martha gave Owen her scarf." in [event.text for event in plot.events]


def test_a_corrected_book_gives_the_same_bytes_from_an_empty_cache(english_example, corrected, monkeypatch, tmp_path):
    analyze_book(english_example, corrected())
    settings = corrected(RENAMED + MERGED + SPEAKER, ADDED + LINKED + SPLIT)
    warm = dumps(analyze_book(english_example, settings))
    monkeypatch.setattr(cache, "private_folder", lambda name: tmp_path)
    assert dumps(analyze_book(english_example, settings)) == warm
    assert (tmp_path / "cache.db").exists()
