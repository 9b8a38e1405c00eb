"""What tells whether a retold clause matters to the plot, as a table with a row for each."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import log1p

import numpy as np

from emplot.causality.sentences import word_classes
from emplot.language.clause import Clause
from emplot.language.encoder import Vectors, unit
from emplot.language.grammar import retellings_of
from emplot.language.retelling import Retelling, Setting
from emplot.model.text import Span, place_of, within
from emplot.narrative.story import Story

SECTION_TOKENS = (
    4000  # The choice was learned on stories and chapters, so a book is weighed in parts of about their size.
)
CLASSES = "wish plan order promise tell think learn feel feeling state change transfer harm aid move refusal attempt"
TURNS = "habit before lasting cause result end sudden again contrast"
TENSES = ("past", "past_perfect", "present", "present_perfect", "future")


@dataclass(frozen=True, slots=True)
class Option:
    """A retelling that may become an event. `vector` is the mean of its tokens' states in the book."""

    retelling: Retelling
    clause: Clause
    sentence: int
    vector: Vectors
    verb_state: Vectors
    lemmas: frozenset[str]


def options_in(story: Story, setting: Setting, sentences: Sequence[int]) -> list[Option]:
    parse, options = story.parse, []
    for sentence in sentences:
        numbers = parse.sentences[sentence]
        states = story.encoding.states(numbers)
        for clause in within(parse.span(numbers), story.clauses):
            for retelling in retellings_of(setting, clause):
                own = [i for i in retelling.tokens if i in numbers]
                words = (parse.tokens[i] for i in (*own, *retelling.borrowed) if i not in setting.references)
                lemmas = frozenset(word.lemma.lower() for word in words if word.pos in ("NOUN", "VERB", "ADJ"))
                vector = unit(states[[i - numbers.start for i in own]].mean(axis=0))
                options.append(
                    Option(retelling, clause, sentence, vector, unit(states[clause.head - numbers.start]), lemmas)
                )
    return options


def meaning_table(story: Story, options: Sequence[Option]) -> Vectors:
    """The vectors from which a linear probe guesses how much a clause matters."""
    rows = [np.concatenate([story.encoding.sentences[x.sentence], x.vector, x.verb_state]) for x in options]
    return np.array(rows, np.float32)


def sections_of(story: Story) -> list[range]:
    """The sentences in runs of about one size, cut at the starts of scenes where there are any nearby."""
    parse = story.parse
    count = max(1, round(len(parse.tokens) / SECTION_TOKENS - 0.4))
    starts = [parse.covering(scene).start for scene in story.scenes] or [0]
    cuts = [0]
    for number in range(1, count):
        aim = number * len(parse.tokens) // count
        nearest = min(starts, key=lambda start: abs(start - aim))
        cuts.append(parse.tokens[nearest if abs(nearest - aim) < SECTION_TOKENS / 3 else aim].sentence)
    return [run for run in map(range, cuts, [*cuts[1:], len(parse.sentences)]) if run]


def salience_table(
    story: Story, setting: Setting, options: Sequence[Option], probed: Vectors, weighty: Vectors
) -> Vectors:
    """`probed` is the probe's guess for each option, in the book's order, and `weighty` that for each sentence."""
    rows, waiting = [], list(zip(options, probed.tolist(), strict=True))[::-1]
    for section in sections_of(story):
        context = _Section(story, setting, section, weighty)
        while waiting and waiting[-1][0].sentence in section:
            option, guess = waiting.pop()
            rows.append(
                [guess, *context.of_sentence(option.sentence), *context.of_clause(option), *_form(setting, option)]
            )
    return np.array(rows, np.float32)


class _Section:
    """The counts and likenesses of one part of the book."""

    def __init__(self, story: Story, setting: Setting, sentences: range, weighty: Vectors) -> None:
        self.story, self.setting, self.sentences = story, setting, sentences
        parse = story.parse
        tokens = range(parse.sentences[sentences[0]].start, parse.sentences[sentences[-1]].stop)
        self.tokens, self.span = tokens, parse.span(tokens)
        self.vectors = story.encoding.sentences[sentences.start : sentences.stop]
        self.likeness = self.vectors @ self.vectors.T
        np.fill_diagonal(self.likeness, 0)
        self.centre = unit(self.vectors.mean(axis=0))
        self.central = _ranks(self.vectors @ self.centre)
        self.weighty = weighty[sentences.start : sentences.stop]
        self.weighty_rank = _ranks(self.weighty)
        self.mentioned = Counter(mention.character for mention in within(self.span, story.mentions))
        self.tenses = Counter(x.tense for x in within(self.span, story.clauses) if x.head not in setting.quotations)
        self.spoken = sum(i in setting.quotations for i in tokens) / len(tokens)
        self.nouns: dict[str, list[int]] = {}
        for token in parse.tokens[tokens.start : tokens.stop]:
            if token.pos == "NOUN" and token.i not in setting.references:
                self.nouns.setdefault(token.lemma.lower(), []).append(token.sentence)

    def of_sentence(self, sentence: int) -> list[float]:
        story, place = self.story, sentence - self.sentences.start
        tokens = story.parse.sentences[sentence]
        span, first = story.parse.span(tokens), story.parse.tokens[tokens.start]
        paragraph = story.parse.paragraphs[first.paragraph]
        scene = story.scenes[place_of(span.start, story.scenes) or 0] if story.scenes else self.span
        like, near = self.likeness[place], slice(max(0, place - 3), place + 4)
        classes = word_classes(story.parse.language)
        words = story.parse.tokens[tokens.start : tokens.stop]
        turns = {name for word in words for name in classes.get(word.lemma.lower(), ())}
        return [
            *(
                len(self.sentences),
                len(self.tokens),
                self.spoken,
                _share(span.start, self.span),
                _share(span.start, scene),
            ),
            *(len(self.sentences) - place, place, len(tokens), len(paragraph), span.end - scene.end),
            *(tokens.start == paragraph.start, tokens.stop == paragraph.stop, words[-1].text in "?!"),
            *(self.central[place], float(self.vectors[place] @ self.centre), float(np.sort(like)[-3:].mean())),
            *(like[:place].max(initial=0), like[place + 3 :].max(initial=0), float(like[near].mean())),
            *(self.weighty[place], self.weighty_rank[place], self.weighty[place] - self.weighty[near].mean()),
            *(self.weighty[max(0, place - 1)], self.weighty[min(place + 1, len(self.weighty) - 1)]),
            len({mention.character for mention in within(span, story.mentions)}),
            sum(i in self.setting.quotations for i in tokens) / len(tokens),
            any(word.pos == "NUM" for word in words),
            *(name in turns for name in TURNS.split()),
        ]

    def of_clause(self, option: Option) -> list[float]:
        references, most = self.setting.references, max(self.mentioned.values(), default=1)
        cast = {references[i].figure.id or "" for i in option.retelling.tokens if i in references}
        others = cast - {option.retelling.agent}
        uses = [self.nouns[lemma] for lemma in sorted(option.lemmas) if lemma in self.nouns] or [[option.sentence]]
        later = [sum(sentence > option.sentence + 2 for sentence in used) for used in uses]
        return [
            self.mentioned[option.retelling.agent] / most if option.retelling.agent else -1,
            *(len(others), max((self.mentioned[other] / most for other in others), default=0)),
            *(max(map(len, uses)), sum(log1p(len(used) - 1) for used in uses), max(later)),
            max((count for count, used in zip(later, uses, strict=True) if used[0] == option.sentence), default=0),
            max(used[-1] - used[0] for used in uses) / len(self.sentences),
            float(option.vector @ self.centre),
            self.tenses[option.clause.tense] / max(1, self.tenses.total()),
        ]


def _form(setting: Setting, option: Option) -> list[float]:
    clause, retelling, sentence = option.clause, option.retelling, setting.parse.sentences[option.sentence]
    classes = word_classes(setting.parse.language)
    own = classes.get(clause.verb, classes.get(setting.parse.tokens[clause.head].lemma.lower(), ()))
    any_class = {name for lemma in option.lemmas for name in classes.get(lemma, ())}
    marks = ("two-verbs", "own-words", "said=statement", "said=command", "said=question", "no-object")
    return [
        *(
            len(retelling.text.split()),
            len(option.lemmas),
            len(retelling.tokens) / len(sentence),
        ),
        *(
            clause.role == "main",
            clause.role == "relative",
            clause.mood == "supposed",
            clause.negated,
            bool(clause.modal),
        ),
        *(bool(clause.patients), clause.complement is not None),
        *(
            retelling.tokens[0] - sentence.start,
            sentence.stop - max(retelling.tokens),
            "carried-subject" in retelling.marks,
        ),
        sum(setting.parse.tokens[i].pos == "NOUN" and i not in setting.references for i in retelling.tokens),
        *(clause.tense == tense for tense in TENSES),
        *(mark in retelling.marks for mark in marks),
        *((name in own) + (name in any_class) for name in CLASSES.split()),
    ]


def _share(offset: int, span: Span) -> float:
    return (offset - span.start) / max(1, span.end - span.start)


def _ranks(values: Vectors) -> Vectors:
    return (values.argsort(kind="stable").argsort() / len(values)).astype(np.float32)
