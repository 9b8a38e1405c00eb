"""A book keeps its folder and its corrections, whatever befalls its file, and no other book gets them."""

import shutil
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

import emplot
from emplot.analysis import record
from emplot.corpus import job
from emplot.corpus.folders import assign_folders
from emplot.corpus.source_book import book_at

OUT = Path("out")


def folders():
    return sorted(folder.name for folder in OUT.iterdir())


def correct(folder, name="Peter"):
    cast = OUT / folder / "cast.toml"
    cast.write_text(cast.read_text("utf-8").replace(f'name = "{name}"', 'name = "Piet"'), "utf-8")


def is_corrected(folder):
    return "Piet" in [character.name for character in emplot.load(OUT / folder).characters]


def revise(book):
    book.write_text(book.read_text().replace("horse", "mare") + "\nThe winter came early that year.\n")
    return book


def names(*books):
    return [assignment.folder.path.name for assignment in assign_folders([book_at(book) for book in books], OUT)]


def moved(book, to):
    Path(to).parent.mkdir(exist_ok=True)
    return book.rename(to)


@pytest.mark.parametrize(
    "change",
    [
        revise,
        lambda book: moved(book, "lib/final.txt"),
        lambda book: revise(moved(book, "elsewhere/final.md")),
        lambda book: revise(Path(shutil.copy(book, "key.txt"))),
        lambda book: revise(Path(shutil.copy(book, "lib/key-v2.txt"))),
        lambda book: Path(shutil.copy(book, "lib/final.txt")),
    ],
    ids=["revised", "renamed", "moved, renamed and revised", "revised in a copy", "second draft", "copy"],
)
def test_the_same_book_keeps_its_folder_and_corrections(analyze, lib, change):
    analyze(lib / "key.txt")
    correct("key")
    book = change(lib / "key.txt")
    for _ in range(2):
        analyze(book)
        assert (folders(), is_corrected("key")) == (["key"], True)
    assert ("mare" in emplot.load(OUT / "key").text) == ("mare" in book.read_text())


def test_a_book_is_known_from_any_of_its_chapters(analyze, lib, english_example):
    book = Path(shutil.copy(english_example, lib / "bell.txt"))
    analyze(book, "--chapters", 1, "--no-causal")
    text = book.read_text("utf-8")
    book.write_text(text[text.index("\nII\n") :], "utf-8")
    assert "keeps that folder" in analyze(book.rename("shorter.txt"), "--chapters", 1)
    analyze("shorter.txt")
    assert folders() == ["bell"]


def through_name(analyze, lib):
    return analyze(lib / "second.txt", "--name", "first")


def through_standard_input(analyze, lib):
    return analyze("-", "--name", "first", stdin=(lib / "second.txt").read_text())


def through_the_same_file(analyze, lib):
    return analyze(shutil.copy(lib / "second.txt", lib / "first.txt"))


def through_a_moved_folder(analyze, lib):
    (lib / "first.txt").unlink(missing_ok=True)
    return analyze(shutil.copy(lib / "second.txt", "first.txt"))


@pytest.mark.parametrize(
    "intrude", [through_name, through_standard_input, through_the_same_file, through_a_moved_folder]
)
@pytest.mark.parametrize("made_by", ["file", "pipe", "save", "first release"])
def test_another_book_gets_a_folder_of_its_own(analyze, lib, files_in, request, intrude, made_by):
    if made_by == "file":
        analyze(lib / "first.txt")
    elif made_by == "pipe":
        analyze("-", "--name", "first", stdin=(lib / "first.txt").read_text())
    elif made_by == "save":
        emplot.save(emplot.analyze(lib / "first.txt"), OUT / "first")
    else:
        shutil.rmtree(request.getfixturevalue("first_release") / "second")
    correct("first", "Thomas")
    before, others = files_in(OUT / "first"), folders()

    assert "holds another book" in intrude(analyze, lib)
    (own,) = set(folders()) - set(others)
    assert (emplot.load(OUT / own).title, is_corrected(own)) == ("The Cellar", False)
    assert files_in(OUT / "first") == before
    assert "holds another book" not in intrude(analyze, lib)
    assert folders() == sorted([*others, own])


@pytest.mark.parametrize(("flags", "count"), [([], 1), (["--title", "Mine"], 2), (["--no-text"], 2)])
def test_a_plain_result_follows_a_file_that_gets_another_text(analyze, lib, flags, count):
    analyze(lib / "first.txt", *flags)
    through_the_same_file(analyze, lib)
    assert (len(folders()), emplot.load(OUT / folders()[-1]).title) == (count, "The Cellar")


def test_folders_of_the_first_release_follow_their_books(analyze, lib, first_release):
    correct("key")
    revise(lib / "key.txt").rename(lib / "barn.txt")
    revise(lib / "first.txt").rename(lib / "lamp.txt")
    analyze(lib / "barn.txt", lib / "lamp.txt")
    assert (folders(), is_corrected("key")) == (["first", "key", "second"], True)


def test_two_files_that_swap_names_keep_their_folders(analyze, lib):
    one, other = lib / "first.txt", lib / "second.txt"
    analyze(one, other)
    one.rename("spare"), other.rename(one), Path("spare").rename(other)
    assert names(one, other) == ["second", "first"]


def test_a_collection_does_not_get_the_folder_of_a_tale_in_it(analyze, lib):
    analyze(lib / "first.txt")
    Path("tales.txt").write_text("\n".join(tale.read_text() for tale in sorted(lib.iterdir())))
    (lib / "first.txt").unlink()
    assert names(Path("tales.txt")) == ["tales"]


def test_a_copy_beside_the_file_leaves_it_its_folder(analyze, lib):
    book = lib / "key.txt"
    analyze(book)
    edition, backup = Path(shutil.copy(book, "key-1831.txt")), Path(shutil.copy(book, "key.txt"))
    revise(book)
    assert names(edition, book) == ["key-1831", "key"]
    assert names(backup, book)[1] == "key"


def test_two_versions_in_one_call_are_two_editions_and_stay_so(analyze, lib):
    book = lib / "key.txt"
    analyze(book)
    edition = revise(Path(shutil.copy(book, lib / "key-1831.txt")))
    assert "shares much of its text with the book in" in analyze(book, edition)
    assert [names(edition), names(book)] == [["key-1831"], ["key"]]


def test_a_book_of_two_volumes_does_not_take_the_folder_of_the_first(analyze, lib):
    analyze(lib / "first.txt")
    Path("both.txt").write_text((lib / "first.txt").read_text() + (lib / "second.txt").read_text())
    assert "--name first" in analyze("both.txt")
    assert folders() == ["both", "first"]


def test_a_copy_of_the_same_name_continues_in_the_folder_and_says_so(analyze, lib):
    assert analyze(lib / "key.txt") == ""
    assert f"key.txt is the book in {OUT / 'key'}" in analyze(shutil.copy(lib / "key.txt", "key.txt"))


def test_a_chosen_name_is_kept_unless_it_is_that_of_some_chapters(analyze, lib):
    analyze(lib / "first.txt", "--name", "lamp")
    analyze(lib / "key.txt", "--name", "opening", "--chapters", 1)
    assert names(lib / "first.txt", lib / "key.txt") == ["lamp", "key"]
    analyze(lib / "first.txt", "--name", "variant")
    assert folders() == ["lamp", "opening", "variant"]


def test_a_damaged_folder_still_knows_its_book(analyze, lib, first_release):
    (OUT / "key/plot.json").write_text("{")
    correct("key")
    assert names(revise(lib / "key.txt")) == ["key"]
    assert names(Path(shutil.copy(lib / "first.txt", lib / "key.txt"))) != ["key"]


@pytest.mark.parametrize("name", ["report.html", "plot.json", "meta.json"])
def test_a_file_of_the_users_is_not_replaced_by_results(analyze, lib, name):
    (OUT / "key").mkdir(parents=True)
    (OUT / "key" / name).write_text('{"mine": true}')
    analyze(lib / "key.txt")
    with pytest.raises(emplot.OutputError, match="is not emplot's"):
        emplot.save(emplot.load(OUT / folders()[1]), OUT / "key")
    assert [file.read_text() for file in (OUT / "key").iterdir()] == ['{"mine": true}']


def test_save_takes_the_same_book_and_refuses_another(lib, files_in):
    plot = emplot.analyze(lib / "key.txt")
    emplot.save(plot, OUT / "key")
    emplot.save(replace(plot, title="The Barn"), OUT / "key")
    emplot.save(emplot.analyze(revise(lib / "key.txt"), emplot.Settings(chapters="2")), OUT / "key")
    before = files_in(OUT)
    with pytest.raises(emplot.OutputError, match="holds another book"):
        emplot.save(emplot.analyze(lib / "first.txt"), OUT / "key")
    assert files_in(OUT) == before


@pytest.fixture
def meanwhile(analyze, monkeypatch):
    """Have another run begin and end while the next one analyses its book."""

    def arrange(*words):
        def analyze_book(*given, **options):
            monkeypatch.setattr(job, "analyze_book", real)
            emplot.analyze_many(*words, with_text=False)
            return real(*given, **options)

        real = job.analyze_book
        monkeypatch.setattr(job, "analyze_book", analyze_book)

    return arrange


def test_two_runs_at_once_do_not_share_a_folder(analyze, lib, meanwhile):
    meanwhile(shutil.copy(lib / "second.txt", "first.txt"), OUT)
    analyze(lib / "first.txt")
    assert [emplot.load(OUT / name).title for name in folders()] == ["The Cellar", "The Lamp"]


def test_the_later_of_two_runs_at_once_keeps_the_settings_of_the_earlier(analyze, lib, meanwhile):
    meanwhile(lib / "first.txt", OUT)
    analyze(lib / "first.txt")
    assert folders() == ["first"]
    assert "lighthouse" not in (OUT / "first/report.html").read_text("utf-8")


def test_a_worker_that_outlives_its_run_may_write_at_any_moment_of_the_rerun(analyze, fable, files_in, monkeypatch):
    books = [fable(Path("books/a/tale.txt")), fable(Path("books/b/tale.txt"), "Clara")]
    analyze("books")
    expected, files, real = names(*books), files_in(OUT), record._bytes_of
    late = OUT / expected[1]
    finished = late.rename("finished")

    def write_before_read(number):
        """The worker has made the folder, and fills it when the rerun has read there so many times."""
        shutil.rmtree(late, ignore_errors=True)
        late.mkdir()
        reads = count()

        def bytes_of(file, *most):
            if file.parent.name == late.name and next(reads) == number:
                shutil.copytree(finished, late, dirs_exist_ok=True)
            return real(file, *most)

        monkeypatch.setattr(record, "_bytes_of", bytes_of)

    for moment in count():
        write_before_read(moment)
        assert names(*books) == expected, moment
        if not any(late.iterdir()):
            break
    assert moment > 1
    for number in range(moment):
        write_before_read(number)
        analyze("books")
        assert files_in(OUT) == files, number


@pytest.mark.parametrize("begun", [0, 1])
def test_a_folder_without_its_receipt_does_not_go_to_an_identical_namesake(analyze, fable, files_in, begun):
    books = [fable(Path("books", part, "tale.txt")) for part in "ab"]
    analyze("books")
    expected, files = names(*books), files_in(OUT)
    (OUT / expected[begun] / record.MANIFEST).unlink()
    shutil.rmtree(OUT / expected[1 - begun])
    analyze("books")
    assert (names(*books), files_in(OUT)) == (expected, files)


def test_books_of_one_name_each_get_a_suffix_that_others_do_not_change(fable, tmp_path):
    one, two, three, other = (fable(tmp_path / x) for x in ("a/tale.txt", "b/Tale.txt", "a/tale.md", "a/other.txt"))
    pair = names(one, two, other)
    assert [name[:5] for name in pair] == ["tale-", "Tale-", "other"]
    trio = names(three, one, two, other)
    assert (len(set(trio)), trio[1:]) == (4, pair)


def test_books_whose_folders_are_named_alike_too_are_told_apart(fable, tmp_path):
    assert len(set(names(*(fable(tmp_path / top / "a/b/tale.txt") for top in "wxyz")))) == 4


def test_a_moved_corpus_keeps_its_folders(analyze, fable):
    books = [fable(Path("old/tale.txt")), fable(Path("old/tale.md"), "Clara")]
    analyze("old")
    before = names(*books)
    Path("old").rename("new")
    assert names(*(Path("new", book.name) for book in books)) == before
