"""Knowing a book by its content: how many of its shingles, or runs of four words, another text has too.

The method is Broder's (1997, "On the resemblance and containment of documents"), with a bottom-k sample of hashes.
"""

import hashlib
import re
import unicodedata
from bisect import bisect_left
from functools import cache, lru_cache
from itertools import chain

import msgspec

from emplot.storage.cache import cached_value, code_fingerprint
from emplot.storage.word_lists import reading_rows

SHINGLE_WORDS = 4
# Of 79 tales and novels, many by one author, no two share over 0.08. Changing every sixth word leaves about 0.4.
LEAST_SHARE = 0.35
LEAST_SHARED = 3  # Fewer shingles in common may be a phrase such as "once upon a time there".
HELD_SHINGLES, STORED_SHINGLES = 8192, 512
LICENCE_REACH = 60  # Words on either side of a word of licences, within its paragraph, that count as no story.
LONGEST_CLAUSE = 200  # Words. The GPL, CC0 and the Gutenberg licence have no longer stretch without such a word.
CACHED_FROM = 100_000  # Characters. A shorter text takes under a tenth of a second.

_HASHES = 2**32
_STORED_BOUND = _HASHES // 8


class Fingerprint(msgspec.Struct, frozen=True):
    """The hashes of those shingles of a text whose hash is below `bound`, from the lowest."""

    bound: int
    hashes: tuple[int, ...]

    def sample(self) -> "Fingerprint":
        """What may be stored: one shingle in eight at most, out of order, so that no guessing can chain them up."""
        return self._below(_STORED_BOUND)._lowest(STORED_SHINGLES)

    def shares(self, other: "Fingerprint") -> tuple[float, float]:
        """How much of this text is in the other, and how much of the other in this."""
        own, others = self._below(other.bound).hashes, other._below(self.bound).hashes
        shared = len(set(own).intersection(others))
        if not shared or (shared < LEAST_SHARED and own != others):
            return 0.0, 0.0
        return shared / len(own), shared / len(others)

    def _below(self, bound: int) -> "Fingerprint":
        return Fingerprint(min(bound, self.bound), self.hashes[: bisect_left(self.hashes, bound)])

    def _lowest(self, count: int) -> "Fingerprint":
        return self._below(self.hashes[count]) if len(self.hashes) > count else self


@lru_cache(maxsize=1)  # A book that is being corrected is saved again and again.
def fingerprint_of(text: str) -> Fingerprint:
    """A text's fingerprint. Letter case, punctuation, layout and any licence text do not count."""
    if len(text) < CACHED_FROM:
        return _fingerprint(text)
    code = code_fingerprint("analysis/fingerprint.py", "language/*/words/reading/*.txt")
    return cached_value("fingerprint", f"{code} {text}", Fingerprint, lambda: _fingerprint(text))


def _fingerprint(text: str) -> Fingerprint:
    paragraphs = re.split(r"\n\s*\n", unicodedata.normalize("NFKC", text).casefold())
    words = _story_words([re.findall(r"[^\W_]+", paragraph) for paragraph in paragraphs])
    shingles = (words[start : start + SHINGLE_WORDS] for start in range(max(len(words) - SHINGLE_WORDS + 1, 1)))
    return Fingerprint(_HASHES, tuple(sorted(set(map(_hash, shingles)))))._lowest(HELD_SHINGLES)


def _story_words(paragraphs: list[list[str]]) -> list[str]:
    """The words away from those of licences, less short stretches between them that tell nothing."""
    stretches: list[list[str]] = [[]]
    for words in paragraphs:
        start = 0
        for index, word in enumerate(words):
            if _listed("licence").fullmatch(word):
                stretches[-1] += words[start : max(index - LICENCE_REACH, 0)]
                stretches.append([])
                start = index + LICENCE_REACH + 1
        stretches[-1] += words[start:]
    tells = _listed("narration").fullmatch
    told = [stretch for stretch in stretches if len(stretch) > LONGEST_CLAUSE or any(map(tells, stretch))]
    return list(chain(*told)) or list(chain(*stretches)) or list(chain(*paragraphs))


@cache
def _listed(name: str) -> re.Pattern[str]:
    return re.compile("|".join(chain(*reading_rows(name))).replace("*", ".*"))


def _hash(shingle: list[str]) -> int:
    return int.from_bytes(hashlib.blake2s(" ".join(shingle).encode(), digest_size=4).digest())
