import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import emplot
from emplot.analysis import graph_stages
from emplot.causality.engine import EventMention, LinkProposal, Verdict
from emplot.model.text import index_at, within


class Quoting:
    """An engine that quotes the sentences that hold any of `chosen`, and links each event to the next."""

    def __init__(self):
        self.chosen = []

    def events(self, story, limit):
        spans = map(story.parse.span, story.parse.sentences)
        content = story.text.content
        return [self.quote(story, x) for x in spans if any(words in content[x.start : x.end] for words in self.chosen)]

    def reword_graph(self, graph, story, vouched):
        return replace(graph, event_mentions=tuple(self.quote(story, mention) for mention in graph.event_mentions))

    def quote(self, story, span):
        names, content = {one.id: one.name for one in story.characters}, story.text.content
        words = content[span.start : span.end]
        for mention in [x for x in within(span, story.mentions) if x.kind == "pronoun"][:1]:
            words = f"{content[span.start : mention.end]} [{names[mention.character]}]{content[mention.end : span.end]}"
        direct = [x for x in story.speech if x.kind == "direct" and x.speaker]
        turn = index_at(span.start, direct)
        speaker = "" if turn is None else f"{names[direct[turn].speaker]}: "
        return EventMention(
            span.start, span.end, f"{speaker}“{words.replace(chr(34), '')}”", quoted=True, importance=0.5
        )

    def propose(self, chain, candidates):
        return [LinkProposal(index, index + 1, 0.9, "Next.") for index in range(len(chain.events) - 1)]

    def counterfactual(self, chain, proposals):
        return [Verdict(True) for _ in proposals]

    def why(self, chain, isolated, candidates):
        return []

    def titles(self, chain, episodes):
        return ["An episode" for _ in episodes]

    def warnings(self):
        return []


@pytest.fixture
def run(command, english_example, german_example, tmp_path, monkeypatch):
    """Analyse `ferry.txt` or `brunnen.txt` with events for the sentences that hold the chosen words."""
    engine = Quoting()
    monkeypatch.setattr(graph_stages, "choose_events", engine.events)
    monkeypatch.setattr(graph_stages, "reword_graph", engine.reword_graph)
    monkeypatch.setattr(graph_stages, "LocalEngine", lambda: engine)
    monkeypatch.setattr(graph_stages, "cached_result", lambda kind, text, settings, shape, find: find())
    monkeypatch.chdir(tmp_path)
    shutil.copy(english_example, "ferry.txt")
    shutil.copy(german_example, "brunnen.txt")

    def analyze(chosen, *flags, edits=None, book="ferry", out="out"):
        engine.chosen = chosen
        if edits is not None:
            Path(out, book).mkdir(parents=True, exist_ok=True)
            Path(out, book, "edits.toml").write_text(edits, "utf-8")
        result = command("analyze", f"{book}.txt", "-o", out, "--force", *flags)
        assert result.exit_code == 0, result.stderr
        return emplot.load(Path(out, book))

    return analyze
