"""Whether the questions in `doubts` find mistakes, and how much a reader mends who answers the first ten truthfully."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

import msgspec

from emplot.model.story import Mention, Telling
from evaluation.datasets.books import Labels, novels
from evaluation.datasets.cast_reference import Reference
from evaluation.datasets.files import Record
from evaluation.measures.bench import Bench
from evaluation.measures.people import FEWEST_USES, bearers, holding, is_whole, name_uses, teller_shares

ANSWERS = 10
LETTERS_TO_A_MENTION = 120  # What puts a telling on one scale with a character, as in emplot's own ranking.


def measure(bench: Bench) -> dict[str, float]:
    """On the model-labelled `test` and `dev` books, for emplot's questions and for those picked `by size` alone.

    `first five`, `first ten`: the share that uncover a mistake. A question that the labels cannot answer counts as
    finding none; `unanswered` is their share. `cast`, `mentions`, `tellers`: the share of the error that ten answers
    remove, in named people who are not whole, in labelled mentions that are with the wrong character, and in tellings.
    """
    os.environ["EMPLOT_DATA"] = str(bench.data)
    figures = {}
    for split, job in (("test", "people"), ("dev", "doubts")):
        books = []
        for lang in ("en", "de"):
            own = [x for x in novels(split) if x.language == lang]
            plots = bench.analyze(f"{job}-{lang}", [x.content for x in own], lang, "--no-causal")
            books += zip(own, plots, strict=True)
        figures |= {f"{split} {name}": value for name, value in scores(books, lambda plot: plot["doubts"]).items()}
        figures |= {f"{split} by size {name}": value for name, value in scores(books, by_size).items()}
    return figures


def scores(books: Sequence[tuple[Labels, Record]], questions_of: Callable[[Record], list[Record]]) -> dict[str, float]:
    found: dict[str, list[bool]] = defaultdict(list)
    before, after = Counter[str](), Counter[str]()
    for labels, plot in books:
        questions = questions_of(plot)[:ANSWERS]
        reference = Reference(
            labels, msgspec.convert(plot["mentions"], list[Mention]), msgspec.convert(plot["tellings"], list[Telling])
        )
        mistakes = [is_mistake(question, plot, reference) for question in questions]
        found["first five"] += map(bool, mistakes[:5])
        found["first ten"] += map(bool, mistakes)
        found["unanswered"] += [mistake is None for mistake in mistakes]
        before.update(errors(labels, plot))
        wrong = [question for question, mistake in zip(questions, mistakes, strict=True) if mistake]
        after.update(errors(labels, mended(plot, wrong, reference)))
    shares = {name: sum(own) / (len(own) or 1) for name, own in found.items()}
    removed = {name: 1 - after[name] / error for name, error in before.items() if error}
    return {"questions": len(found["first ten"]), **shares, **removed}


def by_size(plot: Record) -> list[Record]:
    """The largest aliases and tellings, and the largest characters, each with the largest of no other gender."""
    sizes = Counter(x["character"] for x in plot["mentions"])
    uses = Counter((x["character"], _words(plot, x)) for x in plot["mentions"] if x["kind"] == "name")
    nominals = Counter(x["character"] for x in plot["mentions"] if x["kind"] != "pronoun")
    cast = sorted(plot["characters"], key=lambda x: -sizes[x["id"]])
    sized = []
    for place, character in enumerate(cast):
        key = character["id"]
        for larger in [x for x in cast[:place] if {x["gender"], character["gender"]} != {"female", "male"}][:1]:
            sized.append((sizes[key], {"kind": "same", "character": larger["id"], "other": key}))
        for alias in (x for x in character["aliases"] if uses[key, x]):
            size = uses[key, alias] * sizes[key] / nominals[key]
            sized.append((size, {"kind": "alias", "character": key, "alias": alias}))
    for telling in (x for x in plot["tellings"] if x["teller"]):
        size = (telling["end"] - telling["start"]) / LETTERS_TO_A_MENTION
        sized.append((size, {"kind": "teller", "character": telling["teller"], "start": telling["start"]}))
    return [question for _, question in sorted(sized, key=lambda x: -x[0])]


def is_mistake(question: Record, plot: Record, reference: Reference) -> bool | None:
    """Whether the true answer changes the cast, or None if the labels do not give it."""
    character = question["character"]
    if question["kind"] == "same":
        return reference.are_one(character, question["other"])
    if question["kind"] == "alias":
        means = reference.means(question["alias"], character)
        return None if means is None else not means
    telling = _telling(plot, question)
    teller = reference.teller(Telling(**telling))
    if teller is None:
        return None
    is_teller = reference.who.get(character) == teller
    return not is_teller if character == telling["teller"] else is_teller


def mended(plot: Record, mistakes: Sequence[Record], reference: Reference) -> Record:
    """The mentions and tellings once the answers are applied. Who denies a teller names the right one, if listed.

    emplot would also resolve the pronouns and speakers near a change again, which is left out here.
    """
    mentions, tellings = ([dict(x) for x in plot[name]] for name in ("mentions", "tellings"))
    result = plot | {"mentions": mentions, "tellings": tellings}
    sizes = Counter(x["character"] for x in mentions)
    for question in (x for x in mistakes if x["kind"] == "teller"):
        telling = _telling(result, question)
        teller = reference.teller(Telling(**_telling(plot, question)))
        telling["teller"] = next((key for key, _ in sizes.most_common() if reference.who.get(key) == teller), None)
    for question in (x for x in mistakes if x["kind"] == "alias"):
        for mention in (x for x in mentions if x["kind"] == "name" and _words(plot, x) == question["alias"]):
            mention["character"] = f"split {question['alias']}"
    now = {key: key for key in sizes.keys() | {x["id"] for x in plot["characters"]}}
    for question in (x for x in mistakes if x["kind"] == "same"):
        kept, merged = now[question["character"]], now[question["other"]]
        now = {key: kept if into == merged else into for key, into in now.items()}
    for items, field in ((mentions, "character"), (tellings, "teller")):
        for item in items:
            item[field] = now.get(item[field], item[field])
    return result


def errors(labels: Labels, plot: Record) -> dict[str, float]:
    uses = name_uses(labels, plot)
    who = bearers(uses)
    return {
        "cast": sum(not is_whole(person, own, who) for person, own in uses.items() if own.total() >= FEWEST_USES),
        "mentions": sum(_strays(labels, plot)),
        "tellers": sum(1 - share for share in teller_shares(labels, plot, who, set(uses))),
    }


def _strays(labels: Labels, plot: Record) -> Iterator[int]:
    """How many labelled mentions lie outside the one character that stands for their person."""
    held = Counter(
        (person, mention["character"])
        for at, person in labels.referents.items()
        if person in labels.people and (mention := holding(plot["mentions"], at))
    )
    paired: dict[str, str] = {}
    for (person, key), count in held.most_common():
        if person in paired or key in paired.values():
            yield count
        else:
            paired[person] = key


def _telling(plot: Record, question: Record) -> Record:
    return max((x for x in plot["tellings"] if x["start"] == question["start"]), key=lambda x: x["level"])


def _words(plot: Record, span: Record) -> str:
    return " ".join(plot["text"][span["start"] : span["end"]].split())
