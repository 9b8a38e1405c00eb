"""The English word lists."""

from emplot.language.word_lists import WordLists

WORDS = WordLists("en")
