"""Cues from names: Mr. and Mrs. Gray, and others who share a surname."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

from emplot.world.relations.cues import RelationCue
from emplot.world.relations.lexicon import function_words
from emplot.world.relations.referents import Referents


@dataclass(frozen=True, slots=True)
class NameCounts:
    """How often a character is called by each surname and each standing of title, and the tokens of each surname."""

    surnames: Mapping[str, list[int]]
    standings: Counter[str]
    uses: int
    words: frozenset[str] = frozenset()

    def share(self, standing: str) -> float:
        return self.standings[standing] / max(self.uses, 1)


def count_names(referents: Referents) -> dict[str, NameCounts]:
    """Every character's `NameCounts`. A name's last word is a surname, unless it stands alone and is a given name."""
    surnames: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    standings: dict[str, Counter[str]] = defaultdict(Counter)
    uses: Counter[str] = Counter()
    words: dict[str, set[str]] = defaultdict(set)
    for phrase in referents.phrases:
        if phrase.kind == "name" and phrase.words and (party := referents.at(phrase.head)):
            uses[party[0]] += 1
            words[party[0]].update(phrase.words)
            standings[party[0]].update({title.standing for title in phrase.titles})
            if len(phrase.words) > 1 or phrase.words[0] not in referents.language.words.given_names:
                surnames[party[0]][phrase.words[-1]].append(phrase.head)
    return {
        who: NameCounts(dict(surnames[who]), standings[who], uses[who], frozenset(words[who]))
        for who in referents.genders
    }


def name_cues(referents: Referents, name_counts: Mapping[str, NameCounts]) -> Iterator[RelationCue]:
    """Cues that a man and a woman are married. A shared surname alone is no cue, only a feature."""
    yield from _husbands_names(referents, name_counts)
    for one, other in combinations(name_counts, 2):
        if {referents.genders[one], referents.genders[other]} != {"male", "female"}:
            continue
        wife, husband = (one, other) if referents.genders[one] == "female" else (other, one)
        if not (name_counts[wife].standings["married"] or name_counts[wife].standings["rank"]):
            continue
        for surname in sorted(name_counts[wife].surnames.keys() & name_counts[husband].surnames.keys()):
            hers, his = name_counts[wife].surnames[surname], name_counts[husband].surnames[surname]
            couples = [token for token in hers if _follows_title_and(referents, token)]
            habits = [_habit(name_counts[who], surname) for who in (wife, husband)]
            men = sum(surname in x.surnames and referents.genders[who] == "male" for who, x in name_counts.items())
            title = (
                "married" if name_counts[wife].share("married") >= name_counts[wife].share("unmarried") else "unmarried"
            )
            traits = "she {} and he {}".format(*habits), f"mostly {title}", f"{min(men, 3)} men of the name"
            nearest = min(hers, key=lambda token: min(abs(token - x) for x in his))
            for token in couples or [nearest]:
                sentence = referents.sentence_at(token)
                yield RelationCue(
                    start=sentence.start,
                    end=sentence.end,
                    bearer=wife,
                    owner=husband,
                    role="spouse",
                    source="couple" if couples else "surname",
                    word="",
                    token=token,
                    distance=min(abs(token - x) for x in his),
                    traits=traits,
                )


def _habit(names: NameCounts, surname: str) -> str:
    """How much someone goes by the surname. The head of a family always does, and a son seldom."""
    share = len(names.surnames[surname]) / names.uses
    return "always" if share > 0.85 else "often" if share > 0.4 else "seldom"


def _husbands_names(referents: Referents, name_counts: Mapping[str, NameCounts]) -> Iterator[RelationCue]:
    """Mrs. John Gray is the wife of the John who is a Gray."""
    known = referents.language.words.given_names
    for phrase in referents.phrases:
        married = len(phrase.words) > 1 and any(title.standing == "married" for title in phrase.titles)
        if not (married and known.get(phrase.words[0]) == "male" and (wife := referents.at(phrase.head))):
            continue
        sentence = referents.sentence_at(phrase.head)
        for who, names in name_counts.items():
            if referents.genders[who] == "male" and who != wife[0] and {*phrase.words} <= names.words:
                yield RelationCue(
                    start=sentence.start,
                    end=sentence.end,
                    bearer=wife[0],
                    owner=who,
                    role="spouse",
                    source="husband",
                    word="",
                    token=phrase.head,
                )


def _follows_title_and(referents: Referents, token: int) -> bool:
    """Whether the name is the second half of "Mr. and Mrs. Gray"."""
    first = referents.parse.covering(referents.mentions[token]).start
    before = [x.text.rstrip(".") for x in referents.parse.tokens[max(first - 4, 0) : first + 3] if x.text != "."]
    known = referents.language.words.titles
    return any(
        one in known and joint in function_words(referents.language, "and") and other in known
        for one, joint, other in zip(before, before[1:], before[2:], strict=False)
    )
