"""Places: in the model-labelled `dev` novels, and against people's labels of English excerpts."""

import re
from collections.abc import Iterable

from emplot.model.text import Span
from emplot.world.places import with_places
from emplot.world.places.mentions import find_place_mentions
from evaluation.datasets.files import Record, records
from evaluation.datasets.places import is_there, marked_place
from evaluation.datasets.texts import analyse_story
from evaluation.measures.cast import normalise
from evaluation.measures.metrics import Scores, Table, share, span_at, table
from evaluation.measures.novels import dev_graphs
from evaluation.measures.runner import Pair, Runner

PLACE_TYPES = ("FAC", "LOC", "GPE", "VEH")  # LitBank's facilities, locations, towns and countries, and vehicles.
LONGEST_NAME = 4  # Words. A longer name could hold a labelled word by chance.


def measure(runner: Runner) -> Table:
    excerpts = grounding_scores(records("places", "dev")) | mention_scores(records("litbank", "dev"))
    return table("dev", emplot=place_scores(dev_graphs(runner))) | table(emplot=excerpts)


def place_scores(novels: Iterable[Pair]) -> Scores:
    """The share of labelled points whose scene has a place with one of the labelled words in its name."""
    hits = []
    for gold, plot in novels:
        names = {place["id"]: normalise(place["name"]).split() for place in plot["places"]}
        for probe in (probe for probe in gold["probes"] if probe["place"]):
            found = names.get(span_at(plot["scenes"], probe["at"])["place"], [])
            true = normalise(" ".join(probe["place"])).split()
            hits.append(len(found) <= LONGEST_NAME and not set(found).isdisjoint(true))
    return {"place": share(hits)}


def grounding_scores(excerpts: Iterable[Record]) -> Scores:
    """How often people put the character at the marked place, where emplot sets the scene there and where not."""
    there: dict[bool, list[bool]] = {True: [], False: []}
    for excerpt in excerpts:
        story, span = with_places(analyse_story(excerpt["text"], "en")), Span(**excerpt["place"])
        scene = next(scene for scene in story.scenes if scene.start <= span.start < scene.end)
        names = [name for place in story.places if place.id == scene.place for name in (place.name, *place.aliases)]
        head = story.parse.tokens[marked_place(story.parse, span).head].lower
        is_chosen = head in re.findall(r"\w+", " ".join(names).lower())
        there[is_chosen].append(is_there(excerpt))
    return {"there if chosen": share(there[True]), "there if not": share(there[False])}


def mention_scores(openings: Iterable[Record]) -> Scores:
    """Precision and recall of the heads of nouns and names for places."""
    true, found = set(), set()
    for number, opening in enumerate(openings):
        story = analyse_story(opening["text"], "en")
        marked = [x for x in opening["mentions"] if x["type"] in PLACE_TYPES and x["kind"] != "PRON"]
        true |= {(number, marked_place(story.parse, Span(x["start"], x["end"])).head) for x in marked}
        found |= {(number, mention.head) for mention in find_place_mentions(story)}
    return {"mention precision": share(x in true for x in found), "mention recall": share(x in found for x in true)}
