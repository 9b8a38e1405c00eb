"""Skipping what has not changed, and choosing where the rest is done."""

import os

import pytest

from emplot.corpus import cluster, job, manifest, run
from emplot.corpus.job import Job, Outcome
from emplot.corpus.source_book import book_at
from emplot.model.errors import ModelError, OutputError


@pytest.fixture
def again(command, fable, tmp_path):
    """Analyse two books once; each further call gives the names of those that were analysed anew."""
    fable(tmp_path / "books/anna.txt")
    fable(tmp_path / "books/clara.txt", "Clara")

    def analyze(*flags):
        result = command("analyze", tmp_path / "books", "-o", tmp_path / "out", *flags)
        assert result.exit_code == 0, result.stderr
        return [name for name in ("anna", "clara") if f"{name}: " in result.stdout]

    assert analyze() == ["anna", "clara"]
    return analyze


def test_only_a_changed_text_is_analysed_again(again, fable, tmp_path):
    assert again() == []
    fable(tmp_path / "books/clara.txt", "Laura")
    assert again() == ["clara"]
    assert again("--force") == ["anna", "clara"]


@pytest.mark.parametrize("flags", [["--events", 3], ["--no-text"]])
def test_changed_settings_are_noticed(again, flags):
    assert again(*flags) == ["anna", "clara"]
    assert again(*flags, "--jobs", 1) == []


def test_a_changed_list_of_norms_is_noticed(again, tmp_path):
    norms = tmp_path / "norms.csv"
    for valence in (1, 2):
        norms.write_text(f"word,valence,arousal\nweep,{valence},7\ncake,9,4\nroad,5,2\n")
        assert again("--norms", norms) == ["anna", "clara"]
    assert again("--norms", norms) == []


def test_corrections_are_noticed_when_made_and_when_taken_back(again, tmp_path):
    cast, edits = tmp_path / "out/anna/cast.toml", tmp_path / "out/clara/edits.toml"
    cast.write_text(cast.read_text("utf-8").replace('name = "Peter"', 'name = "Piet"'), "utf-8")
    edits.write_text('[[event]]\npassage = "the rent was due"\ntext = "The rent rose."\n')
    assert again() == ["anna", "clara"]
    assert again() == []
    cast.unlink()
    edits.unlink()
    assert again() == ["anna", "clara"]


def test_another_version_of_emplot_is_noticed(again, monkeypatch):
    monkeypatch.setattr(manifest, "__version__", "99.0")
    assert again() == ["anna", "clara"]


def test_a_new_narrator_needs_a_rerun_and_a_new_genre_does_not(again, tmp_path):
    (tmp_path / "meta.csv").write_text("file,genre,narrator\nanna,fable,\nclara,fable,Clara\n")
    assert again("--meta", tmp_path / "meta.csv") == ["clara"]
    assert "fable" in (tmp_path / "out/anna/meta.json").read_text()
    assert again() == []


def test_lost_and_half_written_files_are_mended(again, files_in, tmp_path):
    whole = files_in(tmp_path / "out")
    (tmp_path / "out/anna/report.html").unlink()
    (tmp_path / "out/clara/plot.json").write_text("{")
    (tmp_path / "out/clara/.plot.json.0123abcd.part").write_text("{")
    assert again() == ["anna", "clara"]
    assert files_in(tmp_path / "out") == whole


@pytest.mark.parametrize("name", ["plot.json", "report.html"])
def test_damage_that_keeps_the_size_is_mended(again, files_in, tmp_path, name):
    whole, file = files_in(tmp_path / "out"), tmp_path / "out/anna" / name
    file.write_bytes(file.read_bytes().replace(b"Peter", b"\0" * 5, 1))
    assert again() == ["anna"]
    assert files_in(tmp_path / "out") == whole


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_private_results_stay_private(again, command, tmp_path):
    results = list((tmp_path / "out/anna").iterdir())
    for file in results:
        file.chmod(0o600)
    (tmp_path / "out/anna/cast.toml").unlink()
    assert again("--events", 3) == ["anna", "clara"]
    assert command("compare", tmp_path / "out").exit_code == 0
    results += (tmp_path / "out/.index/books").iterdir()
    assert {file.stat().st_mode & 0o777 for file in results} == {0o600}


def test_a_run_stopped_between_two_writes_does_not_pass_for_finished(again, command, monkeypatch, tmp_path):
    def fail(*_, **__):
        raise OutputError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(job, "write_manifest", fail)
        assert command("analyze", tmp_path / "books", "-o", tmp_path / "out", "--events", 3).exit_code == 1
    assert again("--reset") == ["anna", "clara"]


def test_a_fault_in_one_book_costs_no_other_but_a_dead_server_stops_all(command, fable, monkeypatch, tmp_path):
    books = [fable(tmp_path / f"{name}.txt") for name in "ab"]
    real, fault = job.analyze_book, KeyError("odd")

    def analyze_book(book, settings, **options):
        if book.stem == "a":
            raise fault
        return real(book, settings, **options)

    monkeypatch.setattr(job, "analyze_book", analyze_book)
    result = command("analyze", *books, "-o", tmp_path / "out")
    assert (result.exit_code, [x.name for x in (tmp_path / "out").iterdir()]) == (1, ["b"])
    assert "a.txt: emplot failed (KeyError: 'odd')" in result.stderr

    fault = ModelError("The server is dead.")
    result = command("analyze", *books, "-o", tmp_path / "other")
    assert (result.exit_code, result.stderr) == (1, "error: The server is dead.\n")
    assert not (tmp_path / "other").exists()


@pytest.mark.parametrize(
    ("kilobytes", "max_workers", "cores", "gigabytes", "workers"),
    [
        ([10] * 5, None, 8, 64, 1),
        ([3000, 10, 10], None, 8, 64, 1),
        ([600] * 3, None, 8, 64, 3),
        ([600] * 9, None, 2, 64, 2),
        ([600] * 9, None, 8, 1, 1),
        ([600] * 9, 1, 8, 64, 1),
        ([10] * 5, 4, 2, 64, 4),
        ([600], 4, 8, 64, 1),
    ],
)
def test_workers_are_started_only_where_they_pay_and_fit(
    monkeypatch, tmp_path, kilobytes, max_workers, cores, gigabytes, workers
):
    monkeypatch.delenv("EMPLOT_THREADS", raising=False)
    monkeypatch.setattr(cluster, "CPU_COUNT", cores)
    monkeypatch.setattr(cluster, "_free_memory", lambda: gigabytes * 10**9)
    monkeypatch.setattr(cluster, "run_locally", lambda jobs, count: [Outcome("", "done", str(count))])
    monkeypatch.setattr(run, "run_job", lambda _: Outcome("", "done", "1"))
    monkeypatch.setattr(run, "_fetch_models", lambda _: None)
    jobs = [Job(book_at(tmp_path / f"{number}.txt"), tmp_path, None) for number in range(len(kilobytes))]
    for each, size in zip(jobs, kilobytes, strict=True):
        each.book.file.write_bytes(b"a" * size * 1000)
    assert {outcome.message for outcome in run.run_jobs(jobs, max_workers=max_workers)} == {str(workers)}
