"""Looking words up in the lists whose rows begin with a class."""

from functools import cache, lru_cache

from emplot.language import Language
from emplot.language.parse import Token


class Lexicon:
    """The classes of a list in a language's `words/world`. An entry that ends in `*` is a stem."""

    def __init__(self, language: Language, name: str) -> None:
        rows = language.words.rows(f"world/{name}")
        self._fold = language.fold_spelling
        entries = [(self._fold(word), row[0]) for row in rows for word in row[1:]]
        self._words = {word: label for word, label in entries if not word.endswith("*")}
        self._stems = {word[:-1]: label for word, label in entries if word.endswith("*")}
        self.of_word = lru_cache(maxsize=100_000)(self._look_up)

    def of(self, token: Token) -> str | None:
        """The class of the word as it is written, or else of its lemma."""
        return self.of_word(token.text) or self.of_word(token.lemma)

    def _look_up(self, word: str) -> str | None:
        folded = self._fold(word)
        stems = (self._stems.get(folded[:length]) for length in range(len(folded), 0, -1))
        return self._words.get(folded) or next(filter(None, stems), None)


@cache
def lexicon(language: Language, name: str) -> Lexicon:
    return Lexicon(language, name)


def function_words(language: Language, use: str) -> frozenset[str]:
    """The words that `relation-syntax.txt` lists for a use."""
    return language.words.group("world/relation-syntax", use)
