import re
from dataclasses import replace
from typing import get_args

import pytest

import emplot
from emplot.output.graphs import GraphName
from emplot.output.tables import TABLES
from emplot.output.wordless import without_wording

# From the text, the events, the reasons, the titles of a chapter and an episode, a description and the word counts.
WORDING = re.compile(r"purse|\brent\b|\bwood\b|conscience|skinflint|\bcow\b|\bdoor\b|forgave", re.IGNORECASE)
EXPORTS = [
    *(("csv", {"table": table}) for table in TABLES),
    *((to, {"graph": g}) for to in ("gexf", "graphml", "dot", "mermaid", "svg") for g in get_args(GraphName)),
    *((to, {}) for to in ("conllu", "html", "json")),
]


@pytest.mark.parametrize(("to", "options"), EXPORTS, ids=str)
def test_no_export_holds_the_wording(told, to, options):
    assert not WORDING.findall(emplot.export(replace(told, title="A Tale"), to, with_text=False, **options))


def test_the_structure_stays_and_offsets_hold_for_whoever_owns_the_book(purse):
    plot = without_wording(purse)
    assert (len(plot.text), plot.scenes, plot.mentions) == (len(purse.text), purse.scenes, purse.mentions)
    assert [event.text for event in plot.events[2:5]] == ["Anna: hide", "the miller: (task)", "Peter: not pay"]
    assert [chapter.title for chapter in plot.chapters] == ["I", "II"]


def test_of_a_quotation_not_even_the_verb_stays(quoting):
    payment = without_wording(quoting).events[6]
    assert (payment.text, payment.quoted) == ("Anna: (action)", False)


def test_a_quotation_is_gone_from_the_report_also_as_a_title_or_a_reason(quoting):
    words = "Someone: “The miller wanted his guilders.”"
    plot = replace(
        quoting,
        events=tuple(replace(event, text=words, quoted=True) for event in quoting.events),
        links=tuple(replace(link, reason=words) for link in quoting.links),
        episodes=tuple(replace(episode, title=words) for episode in quoting.episodes),
    )
    assert "guilders" in emplot.export(plot, "html")
    assert "guilders" not in emplot.export(plot, "html", with_text=False)


def test_who_tells_what_stays(told):
    assert without_wording(told).tellings == told.tellings


def test_a_plot_without_its_text_loads_and_says_why_it_gives_no_parse(purse, tmp_path):
    (tmp_path / "plot.json").write_text(emplot.export(purse, "json", with_text=False), encoding="utf-8")
    with pytest.raises(emplot.InputError, match="without its text"):
        emplot.export(emplot.load(tmp_path), "conllu")
