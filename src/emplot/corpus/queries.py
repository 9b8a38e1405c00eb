"""The questions that can be asked of an analysed folder. The commands, the report and `Corpus` all ask them here."""

import difflib
import hashlib
import logging
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from emplot.comparison.arrays import Floats
from emplot.comparison.choices import LEAST_BOOKS, Experiment, Order, Representation, Variant, check_choice
from emplot.comparison.neighbours import Neighbour, nearest
from emplot.comparison.representations import RepresentedCorpus, all_distances, represent_corpus
from emplot.comparison.topics import TopicModel, train_topics
from emplot.comparison.vocabulary import VOICES
from emplot.corpus.archives import pack_corpus, pack_topics, read_topics, unpack_corpus, unpack_topics
from emplot.corpus.index import Index
from emplot.model.errors import InputError
from emplot.model.text import LANGUAGE_NAMES

if TYPE_CHECKING:  # These take a second to import, which `emplot similar` does not have.
    from emplot.comparison.confounds import Confound
    from emplot.comparison.experiments import ExperimentResult
    from emplot.comparison.motifs.motif import Repertoire
    from emplot.comparison.topics_by_voice import TopicSurvey
    from emplot.corpus.meta import Row

GROUP_SAMPLE = 200  # Books of one genre in an experiment, whose cost grows with their square. The paper has 192 in all.
LEAST_SCENES = 3  # With fewer, a book has no thirds to move, and a shuffle often leaves it as it is.
PLOTS_IN_MEMORY = 32
MOST_NAMED = 10  # Books or groups in one message.

log = logging.getLogger(__name__)


class CorpusQueries:
    """The queries over a folder of analysed books. Each method serves the command or `Corpus` method of its name.

    `meta` is a meta.csv. `background` is a folder of analysed books to learn topics from, or a file of saved topics.
    """

    def __init__(self, folder: Path, meta: Path | None = None, background: Path | None = None) -> None:
        self.books = Index(folder)
        self.names = [entry.name for entry in self.books.entries]
        self._meta, self._background = meta, background

    @cached_property
    def rows(self) -> "list[Row]":
        """What meta.csv says of each book: the given file, or else the one that `analyze` was given."""
        from emplot.corpus.meta import rows_of_books, unify_spelling

        rows = rows_of_books([self.books.folder / name for name in self.names], self._meta)
        return unify_spelling([rows[name] for name in self.names])

    @cached_property
    def metadata(self) -> "list[Row]":
        """Each book's author, language, length and narration from the analysis, overridden by its row of meta.csv."""
        from emplot.corpus.meta import unify_spelling

        found = [
            {
                "author": entry.author,
                "language": LANGUAGE_NAMES[entry.language],
                "words": str(entry.words),
                "narration": "first person" if entry.first_person else "third person",
            }
            for entry in self.books.entries
        ]
        # A table has its own words for languages and narration, which must not be mixed with these.
        replaced = {name for row in self.rows for name in row} - {"author"}
        known = [{name: cell for name, cell in own.items() if cell and name not in replaced} for own in found]
        return unify_spelling([own | dict(row) for own, row in zip(known, self.rows, strict=True)])

    def genres(self, column: str) -> list[str | None]:
        """Each book's cell in that column."""
        cells = [row.get(column.lower().strip()) for row in self.metadata]
        if column != "genre" and not any(cells):
            known = ", ".join(sorted({name for row in self.rows for name in row})) or "none; give --meta"
            raise InputError(f'{self._meta or self.books.folder}: no book has a "{column}". The columns are: {known}.')
        return cells

    def represent(self, by: Representation, order: Order = "told") -> RepresentedCorpus:
        """All the books in one representation, from the index if it is there."""
        check_choice("representation", by, Representation)
        check_choice("order", order, Order)
        self._warn_of_gaps(by)
        self.check_order(order)
        topics = self.topic_model() if by == "series+topics" else None
        key = self.books.fingerprint + (hashlib.sha256(pack_topics(topics)).hexdigest() if topics else "")
        describe, unpack = partial(represent_corpus, self.books, by, topics, order), partial(unpack_corpus, by, topics)
        return replace(self.books.cached(f"{by} {order}", key, describe, pack_corpus, unpack), order=order)

    def check_order(self, order: Order) -> None:
        """If story order is asked for, warn of the books that have none, and raise if no book has one."""
        unordered = [entry.name for entry in self.books.entries if order == "story" and not entry.has_story_order]
        advice = "Run `emplot analyze` on them again, without --no-causal"
        if len(unordered) == len(self.books):
            raise InputError(f"{self.books.folder}: none of its books has a story order. {advice}.")
        if unordered:
            log.warning(
                "%d of the books, such as %s, have no story order, and are taken as they are told. %s.",
                *(len(unordered), unordered[0], advice),
            )

    def distances(self, by: Representation, order: Order = "told") -> Floats:
        return all_distances(self.represent(by, order))

    def similar(self, name: str, by: Representation, count: int, order: Order = "told") -> tuple[Neighbour, ...]:
        _check_at_least(1, count, "number of books")
        index = self.find_book(name)
        if len(self.books) < 2:
            raise InputError(f"{self.books.folder}: holds one book only. Analyse more into the same folder.")
        return nearest(self.represent(by, order), self.books, index, count)

    def find_book(self, name: str) -> int:
        """The index of the book with this name; failing that, with this folder, file or title, in any letter case."""
        if name in self.names:
            return self.names.index(name)
        file = Path(name).name.casefold()
        wanted = {name.casefold(), file, file.removesuffix(".gz").rpartition(".")[0]} - {""}
        found = [
            k for k, entry in enumerate(self.books.entries) if wanted & {entry.name.casefold(), entry.title.casefold()}
        ]
        if len(found) == 1:
            return found[0]
        close = [self.names[k] for k in found] or [own for own in self.names if file in own.casefold()]
        close = close or difflib.get_close_matches(name, self.names, cutoff=0.4) or self.names
        fault = "several books are" if found else "no book is"
        raise InputError(
            f'{self.books.folder}: {fault} called "{name}". Give one name, such as {" or ".join(close[:3])}.'
        )

    def topic_model(self, count: int | None = None) -> TopicModel:
        """The topics of the background or else of the books. They are cached in the index that they come from."""
        if count is not None:
            _check_at_least(2, count, "number of topics")
        if self._background and not self._background.is_dir():
            model = read_topics(self._background)
            if count not in (None, len(model.words)):
                raise InputError(
                    f"{self._background}: holds {len(model.words)} topics, not {count}. Leave the number out."
                )
        else:
            source = Index(self._background) if self._background else self.books
            learn = partial(train_topics, source, count=count)
            model = source.cached(f"topics {count or 'default'}", source.fingerprint, learn, pack_topics, unpack_topics)
        if self._background and not model.covers(self.books[0]):
            log.warning(
                "%s: its topics know few words of %s. Is it in another language?", self._background, self.names[0]
            )
        return model

    def topics(self, count: int | None = None) -> "TopicSurvey":
        from emplot.comparison.topics_by_voice import survey_topics

        self._warn_of_languages()
        model = self.topic_model(count)
        if not model.vocabulary:
            raise InputError(f"{self._background or self.books.folder}: its books share no words to learn topics from.")
        return survey_topics(model, self.books)

    def motifs(self, column: str = "genre") -> "Repertoire":
        """The motifs of each language apart. Learned together, they would be little more than the languages."""
        from emplot.comparison.motifs.motif import Repertoire
        from emplot.comparison.motifs.repertoire import motif_topics, repertoire_of

        genres, languages = self.genres(column), [entry.language for entry in self.books.entries]
        whole = Repertoire({}, (), ())
        for language, _ in Counter(languages).most_common():
            indices = [index for index, own in enumerate(languages) if own == language]
            books, models = self.books.subset(indices), {}
            for voice in VOICES:
                file_name, learn = f"{voice} kinds {language}", partial(motif_topics, books, voice)
                models[voice] = books.cached(file_name, books.fingerprint, learn, pack_topics, unpack_topics)
            own = repertoire_of(
                books, [genres[index] for index in indices], models, lru_cache(PLOTS_IN_MEMORY)(books.plot)
            )
            whole = Repertoire({**whole.books, **own.books}, whole.kinds + own.kinds, whole.sequences + own.sequences)
        return whole

    def groups(self, experiment: Experiment, column: str, least: int = LEAST_BOOKS) -> dict[str, list[int]]:
        """The indices of the usable books of each genre that has `least` of them. Without genres, all are one group."""
        genres = self.genres(column)
        groups: dict[str, list[int]] = defaultdict(list)
        for index, genre in enumerate(genres if any(genres) else ["all"] * len(genres)):
            if genre and (experiment == "genre" or self.books.entries[index].scenes >= LEAST_SCENES):
                groups[genre].append(index)
        return {genre: indices for genre, indices in sorted(groups.items()) if len(indices) >= least}

    def confounds(self, groups: Mapping[str, Sequence[int]], column: str) -> "tuple[Confound, ...]":
        """Whether the books' language, length, author or narration coincides with these groups."""
        from emplot.comparison.confounds import Traits, confounds_of

        def traits(index: int) -> Traits:
            entry, metadata = self.books.entries[index], self.metadata[index]
            language = f"in {LANGUAGE_NAMES[entry.language]}"
            return Traits(language, entry.words, metadata.get("author"), metadata.get("narration"))

        return confounds_of({name: list(map(traits, own)) for name, own in groups.items()}, column.lower().strip())

    def evaluate(
        self,
        experiment: Experiment,
        variants: Sequence[Variant],
        *,
        column: str = "genre",
        genres: Sequence[str] = (),
        seed: int = 0,
    ) -> "list[ExperimentResult]":
        """A result for each variant that the books allow. `genres` limits the experiment to those."""
        from emplot.comparison.experiments import run_experiment

        check_choice("experiment", experiment, Experiment)
        _check_at_least(0, seed, "seed")
        groups = self._groups_for(experiment, column, genres, seed)
        books = [self.books[index] for indices in groups.values() for index in indices]
        if not any(scene.relevance is not None for book in books for scene in book.scenes):
            variants = [variant for variant in variants if variant.keep != "relevance"]
            if not variants:
                raise InputError(f"{self.books.folder}: its scenes have no relevance. Analyse it without --no-causal.")
        for order in {variant.order for variant in variants}:
            self.check_order(order)
        for variant in variants:
            self._warn_of_gaps(variant.by)
            if experiment != "genre" and variant.by in ("tfidf", "global"):
                log.warning("`%s` does not see the order of scenes, so it cannot pass this experiment.", variant.by)
        topics = self.topic_model() if any(variant.by == "series+topics" for variant in variants) else None
        labels = [genre for genre, indices in groups.items() for _ in indices]
        results = run_experiment(experiment, books, labels, variants, topics=topics, seed=seed)
        confounds = self.confounds(groups, column) if experiment == "genre" else ()
        return [replace(result, confounds=confounds) for result in results]

    def _groups_for(
        self, experiment: Experiment, column: str, wanted: Sequence[str], seed: int
    ) -> dict[str, list[int]]:
        groups, source = self.groups(experiment, column), self._meta or self.books.folder
        enough = f"{LEAST_BOOKS} books" + ("" if experiment == "genre" else f" of {LEAST_SCENES} scenes or more")
        if wanted:
            named = {genre.casefold(): genre for genre in groups}
            for genre in wanted:
                if genre.casefold() not in named:
                    raise InputError(
                        f'{source}: "{genre}" is not the {column} of at least {enough}. '
                        f"These are: {', '.join(groups) or 'none'}."
                    )
            groups = {genre: groups[genre] for genre in sorted({named[genre.casefold()] for genre in wanted})}
        if len(groups) < (2 if experiment == "genre" else 1):
            needed = f"two groups of {enough} each" if experiment == "genre" else f"{enough} in one group"
            sizes = [f"{len(own)} {genre}" for genre, own in self.groups(experiment, column, 1).items()]
            there = f" There are: {_first_few(sizes)}." if sizes and not wanted and any(self.genres(column)) else ""
            raise InputError(
                f"{source}: the {experiment} experiment needs at least {needed}, since fewer pass it by chance.{there} "
                f"Give --meta a table with the columns file and {column}, or analyse more books."
            )
        if not wanted and (left := sorted(set(range(len(self.books))).difference(*groups.values()))):
            some = _first_few([self.names[index] for index in left])
            log.warning("The %s experiment takes groups of at least %s, so it leaves out %s.", experiment, enough, some)
        rng = np.random.default_rng(seed)
        return {genre: sorted(rng.permutation(indices)[:GROUP_SAMPLE].tolist()) for genre, indices in groups.items()}

    def _warn_of_gaps(self, by: Representation) -> None:
        if by in ("tfidf", "series+topics"):
            self._warn_of_languages()
        without_graph = [entry.name for entry in self.books.entries if not entry.events]
        if by == "plot" and 0 < len(without_graph) < len(self.books):
            log.warning(
                "%d of the books, such as %s, have no causal graph: theirs counts as average.",
                len(without_graph),
                without_graph[0],
            )

    def _warn_of_languages(self) -> None:
        if len({entry.language for entry in self.books.entries}) > 1:
            log.warning("%s: mixes languages, and words and topics will mostly tell those apart.", self.books.folder)


def _first_few(names: Sequence[str]) -> str:
    return ", ".join(names[:MOST_NAMED]) + (" …" if len(names) > MOST_NAMED else "")


def _check_at_least(least: int, given: int, what: str) -> None:
    if given < least:
        raise InputError(f"The {what} cannot be {given}. Give at least {least}.")
