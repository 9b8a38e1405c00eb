"""Whether the questions in a plot's `doubts` find mistakes, and how much is mended by answering the first ten."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

import msgspec

from emplot.model.story import Mention, Telling
from evaluation.datasets.books import Labels
from evaluation.datasets.cast_reference import Reference
from evaluation.datasets.files import Record
from evaluation.measures.metrics import Score, Scores, Table, share, span_at, table, words_of
from evaluation.measures.novels import LabelledPlot, untuned_novels
from evaluation.measures.people import CastAlignment
from evaluation.measures.runner import Runner

ANSWERS = 10
LETTERS_TO_A_MENTION = 120  # Puts a telling on one scale with a character, as in emplot's own ranking.


def measure(runner: Runner) -> Table:
    books = untuned_novels(runner)
    return table(emplot=doubt_scores(books, lambda plot: plot["doubts"]), floor=doubt_scores(books, questions_by_size))


def doubt_scores(books: Iterable[LabelledPlot], questions_of: Callable[[Record], list[Record]]) -> Scores:
    """The share of questions that uncover a mistake, and the share of each kind of error that their answers remove.

    A question that the labels cannot answer counts as uncovering none.
    """
    hits: dict[str, list[bool]] = defaultdict(list)
    before, after = Counter[str](), Counter[str]()
    for labels, plot in books:
        questions = questions_of(plot)[:ANSWERS]
        mentions = msgspec.convert(plot["mentions"], list[Mention])
        reference = Reference(labels, mentions, msgspec.convert(plot["tellings"], list[Telling]))
        answers = [is_mistake(question, plot, reference) for question in questions]
        hits["first five"] += map(bool, answers[:5])
        hits["first ten"] += map(bool, answers)
        hits["unanswered"] += [answer is None for answer in answers]
        mistakes = [question for question, answer in zip(questions, answers, strict=True) if answer]
        before.update(count_errors(labels, plot))
        after.update(count_errors(labels, apply_answers(plot, mistakes, reference)))
    mended = {f"{name} mended": Score(1 - after[name] / error, round(error)) for name, error in before.items() if error}
    return {name: share(own) for name, own in hits.items()} | mended


def questions_by_size(plot: Record) -> list[Record]:
    """The floor: the largest aliases and tellings, and each large character with the largest of no other gender."""
    sizes = Counter(x["character"] for x in plot["mentions"])
    uses = Counter((x["character"], words_of(plot["text"], x)) for x in plot["mentions"] if x["kind"] == "name")
    nominals = Counter(x["character"] for x in plot["mentions"] if x["kind"] != "pronoun")
    cast = sorted(plot["characters"], key=lambda character: -sizes[character["id"]])
    sized = []
    for index, character in enumerate(cast):
        key = character["id"]
        larger = [other for other in cast[:index] if {other["gender"], character["gender"]} != {"female", "male"}]
        if larger:
            sized.append((sizes[key], {"kind": "same", "character": larger[0]["id"], "other": key}))
        for alias in (alias for alias in character["aliases"] if uses[key, alias]):
            size = uses[key, alias] * sizes[key] / nominals[key]
            sized.append((size, {"kind": "alias", "character": key, "alias": alias}))
    for telling in (telling for telling in plot["tellings"] if telling["teller"]):
        size = (telling["end"] - telling["start"]) / LETTERS_TO_A_MENTION
        sized.append((size, {"kind": "teller", "character": telling["teller"], "start": telling["start"]}))
    return [question for _, question in sorted(sized, key=lambda pair: -pair[0])]


def is_mistake(question: Record, plot: Record, reference: Reference) -> bool | None:
    """Whether the true answer changes the cast, or None if the labels do not give it."""
    character = question["character"]
    if question["kind"] == "same":
        return reference.are_one(character, question["other"])
    if question["kind"] == "alias":
        means = reference.means(question["alias"], character)
        return None if means is None else not means
    telling = _telling_of(question, plot)
    teller = reference.teller(Telling(**telling))
    if teller is None:
        return None
    is_teller = reference.who.get(character) == teller
    return not is_teller if character == telling["teller"] else is_teller


def apply_answers(plot: Record, mistakes: Sequence[Record], reference: Reference) -> Record:
    """The plot with these mistakes mended. Whoever denies a teller names the right one, if the cast has them.

    emplot would also resolve the pronouns and speakers near a change again, which is left out here.
    """
    mentions, tellings = ([dict(span) for span in plot[name]] for name in ("mentions", "tellings"))
    mended = plot | {"mentions": mentions, "tellings": tellings}
    sizes = Counter(mention["character"] for mention in mentions)
    for question in (x for x in mistakes if x["kind"] == "teller"):
        teller = reference.teller(Telling(**_telling_of(question, plot)))
        candidates = (key for key, _ in sizes.most_common() if reference.who.get(key) == teller)
        _telling_of(question, mended)["teller"] = next(candidates, None)
    for question in (x for x in mistakes if x["kind"] == "alias"):
        for mention in mentions:
            if mention["kind"] == "name" and words_of(plot["text"], mention) == question["alias"]:
                mention["character"] = f"split {question['alias']}"
    merged_into = {key: key for key in sizes.keys() | {character["id"] for character in plot["characters"]}}
    for question in (x for x in mistakes if x["kind"] == "same"):
        kept, merged = merged_into[question["character"]], merged_into[question["other"]]
        merged_into = {key: kept if target == merged else target for key, target in merged_into.items()}
    for spans, field in ((mentions, "character"), (tellings, "teller")):
        for span in spans:
            span[field] = merged_into.get(span[field], span[field])
    return mended


def count_errors(labels: Labels, plot: Record) -> dict[str, float]:
    """The people who are not whole, the mentions with a wrong character, and the tellings with a wrong teller."""
    cast = CastAlignment(labels, plot)
    return {
        "cast": sum(not cast.is_whole(person) for person in cast.frequent_people()),
        "mentions": _stray_mentions(labels, plot),
        "tellers": sum(1 - right for right in cast.teller_shares()),
    }


def _stray_mentions(labels: Labels, plot: Record) -> int:
    """How many labelled mentions lie outside the one character that stands for their person."""
    pairs = Counter(
        (person, mention["character"])
        for offset, person in labels.referents.items()
        if person in labels.people and (mention := span_at(plot["mentions"], offset))
    )
    strays, paired = 0, {}
    for (person, character), count in pairs.most_common():
        if person in paired or character in paired.values():
            strays += count
        else:
            paired[person] = character
    return strays


def _telling_of(question: Record, plot: Record) -> Record:
    return max((x for x in plot["tellings"] if x["start"] == question["start"]), key=lambda x: x["level"])
