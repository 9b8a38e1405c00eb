"""The line that says what a run will take."""

import json
import re

import pytest

from emplot.causality.llm.notice import before_asking
from emplot.causality.llm.server import Server
from emplot.causality.llm.source import parse_source
from tests.causality.llm.peer import answer_batch, questions

COST = re.compile(r"This takes about (\d+) request.* ([\d,]+) tokens in and ([\d,]+) out")


@pytest.fixture(params=["book", "books", "lists"])
def run(request, command, fable, tmp_path, peer):
    given = fable(tmp_path / "books" / "first.txt")
    if request.param == "books":
        given = fable(given.with_name("second.txt"), friend="Paul").parent
    words = ["analyze", given, "-o", tmp_path / "out", "--force"]
    if request.param == "lists":
        events = ["Anna found a purse on the road.", "Anna kept the purse.", "Peter wept over the rent."]
        (given := tmp_path / "events.jsonl").write_text(json.dumps({"id": "purse", "lang": "en", "events": events}))
        words = ["causal", given]
    return lambda *flags: command(*words, *flags)


def test_it_comes_once_before_the_first_request_and_not_for_stored_answers(peer):
    sent_before = []
    for _ in range(2):
        with before_asking(lambda: sent_before.append(len(peer.calls))):
            server = Server(parse_source("openai:sage"))
            server.replies(questions(3))
            server.replies(questions(5))
    assert (sent_before, len(peer.calls)) == ([0], 5)


def test_a_run_gives_the_figures_of_a_dry_run_and_a_rerun_none(run):
    table = run("--llm", "openai:sage", "--dry-run").stdout
    (total,) = [tuple(line.split()[1:]) for line in table.splitlines() if line.startswith("total")]
    paid, again = run("--llm", "openai:sage"), run("--llm", "openai:sage")
    assert (COST.findall(paid.stderr), COST.findall(paid.stdout)) == ([total], [])
    assert (again.exit_code, COST.findall(again.stderr)) == (0, [])


def test_a_run_that_has_lost_its_answers_says_it_again(run, tmp_path):
    run("--llm", "openai:sage")
    for answer in tmp_path.glob("home/answers/*/*.json"):
        answer.unlink()
    assert COST.search(run("--llm", "openai:sage").stderr)


def test_a_batch_says_it_while_requests_wait(run, tmp_path):
    while (result := run("--llm", f"batch:{tmp_path / 'batch'}")).exit_code == 3:
        assert len(COST.findall(result.stderr)) == 1
        answer_batch(tmp_path / "batch")
    assert (result.exit_code, COST.findall(result.stderr)) == (0, [])
