"""Words for what changes the course of a plot, such as a death, a wedding or an arrest, and whom each befalls."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.ndimage import gaussian_filter1d

from emplot.causality.local.token_index import TokenIndex
from emplot.language import Language
from emplot.language.clause import Clause
from emplot.language.parse import Parse, Token
from emplot.narrative.mentions.table import NONE
from emplot.storage.features import Columns

# The kinds whose plain telling is rated clearly higher than the rest, in `labels/plot-relevance.tsv`.
GRAVE = frozenset(
    {
        "death",
        "killing",
        "birth",
        "marriage",
        "capture",
        "judgment",
        "confession",
        "deceit",
        "fortune",
        "change",
        "disaster",
    }
)

_REACH = 4  # Tokens. So near a noun such as "death", a person is taken to be the one whom it concerns.


@dataclass(frozen=True, slots=True)
class PlotWord:
    """One use of such a word, with its `kind` and the `people` whom it concerns.

    It is `predicated` if it is what its clause says, `stated` if that clause gives it as a fact, and `main` if that is
    a main clause.
    """

    token: int
    kind: str
    people: frozenset[str]
    predicated: bool
    stated: bool
    main: bool


@cache
def plot_word_kinds(language: Language) -> Mapping[str, str]:
    """The kind of each lemma in `plot-words.txt`."""
    return {lemma: kind for kind, *lemmas in language.words.rows("plot-words") for lemma in lemmas}


def plot_word_kind(parse: Parse, token: Token, verb: str = "") -> str | None:
    """The kind of plot word that the token is, if any. `verb` is its lemma with its particle, if it has one."""
    kinds = plot_word_kinds(parse.language)
    return kinds.get(verb.lower()) or kinds.get(token.lemma.lower()) or kinds.get(token.lower)


def find_plot_words(index: TokenIndex) -> Iterator[PlotWord]:
    """The plot words of the book, in order."""
    parse = index.story.parse
    by_head = {clause.head: clause for clause in index.story.clauses}
    for token in parse.tokens:
        kind = plot_word_kind(parse, token, by_head[token.i].verb if token.i in by_head else "")
        if kind is None:
            continue
        clause = next((by_head[x.i] for x in (token, *parse.ancestors(token)) if x.i in by_head), None)
        predicated = clause is not None and (token.i in (clause.head, clause.complement) or token.head == clause.head)
        sentence = parse.sentences[token.sentence]
        near = range(max(token.i - _REACH, sentence.start), min(token.i + _REACH + 1, sentence.stop))
        mention_indices = index.mention_at[_participants(clause) if clause and predicated else near]
        people = frozenset(index.story.mentions[x].character for x in mention_indices if x != NONE)
        stated = clause is not None and clause.asserted and not clause.negated and not _is_formula(parse, clause, token)
        yield PlotWord(token.i, kind, people, predicated, stated, clause is not None and clause.role == "main")


def _is_formula(parse: Parse, clause: Clause, word: Token) -> bool:
    """Whether it is like "I confess" or "I swear", which mostly just stress what follows."""
    persons = (parse.language.words.person_of(parse.tokens[i].lower) for i in clause.subjects)
    return word.i == clause.head and clause.tense == "present" and not clause.passive and 1 in persons


def _participants(clause: Clause) -> list[int]:
    return [*clause.subjects, *clause.agents, *clause.patients]


def plot_word_features(index: TokenIndex) -> Columns:
    """Features by sentence: the kinds that it tells, how plainly, of whom, and how often the book tells the same."""
    parse, plot_words = index.story.parse, list(find_plot_words(index))
    mentions = Counter(mention.character for mention in index.story.mentions)
    most = max(mentions.values(), default=1)
    times_told = Counter((x.kind, person) for x in plot_words for person in x.people)
    of_kind, so_far = Counter(x.kind for x in plot_words), Counter[tuple[str, str]]()
    kinds = dict.fromkeys(plot_word_kinds(parse.language).values())
    names = [
        *kinds,
        "grave",
        "stated",
        "main",
        "standing",
        "two people",
        "retold",
        "peculiar",
        "first telling",
        "theme",
    ]
    columns = {name: np.zeros(len(parse.sentences)) for name in names}
    for x in plot_words:
        plainly = (1 + x.predicated) * (1 + x.stated) * (1 + bool(x.people)) / 8
        retold = max((times_told[x.kind, person] for person in x.people), default=0)
        values = {
            x.kind: plainly,
            "grave": x.kind in GRAVE and x.predicated and x.stated and x.main,
            "stated": plainly,
            "main": plainly * x.main,
            "standing": plainly * max((mentions[person] / most for person in x.people), default=0) ** 0.5,
            "two people": plainly * (len(x.people) > 1),
            "retold": plainly * np.log1p(retold),
            "peculiar": plainly * max((times_told[x.kind, p] ** 2 / (mentions[p] + 30) for p in x.people), default=0),
            "first telling": plainly
            * max((np.log(times_told[x.kind, p] / (so_far[x.kind, p] + 1)) for p in x.people), default=0),
            "theme": plainly * of_kind[x.kind] / len(plot_words),
        }
        so_far.update((x.kind, person) for person in x.people)
        sentence = parse.tokens[x.token].sentence
        for name, value in values.items():
            columns[name][sentence] = max(columns[name][sentence], value)
    table = np.array([columns[kind] for kind in kinds])
    columns |= {"in all": table.sum(axis=0), "to a word": table.sum(axis=0) / [len(x) + 5 for x in parse.sentences]}
    for reach in (3, 20):
        around = gaussian_filter1d(table, reach, axis=1)
        columns[f"the same within {reach}"] = (around * table).max(axis=0)
        columns[f"any within {reach}"] = around.sum(axis=0)
    return {f"happening: {name}": values for name, values in columns.items()}
