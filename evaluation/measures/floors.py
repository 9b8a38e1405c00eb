"""The floor: what a few regular expressions find in a text, in the form of plot.json.

It uses nothing of emplot and no labels. docs/accuracy.md describes each rule beside its figure.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from evaluation.datasets.files import Record
from evaluation.measures.metrics import span_at

NARRATOR = "narrator"
SCENE_WORDS = 200  # The least length of a scene.
TAG_DISTANCE = 25  # Characters after a quotation within which a name or pronoun counts as its speaker.
PRONOUNS = {
    "en": {"male": "he him his himself", "female": "she her hers herself", NARRATOR: "i me my myself"},
    "de": {"male": "er ihn ihm", "female": "sie ihr", NARRATOR: "ich mich mir"},
}
FEMALE_TITLES = frozenset({"Mrs", "Miss", "Lady", "Madame", "Frau", "Fräulein"})
TITLES = FEMALE_TITLES | {"Mr", "Dr", "Sir", "Lord", "Captain", "Herr", "Herrn"}

_MARKS = ('""', "“”", "„“", "»«", "«»")
_QUOTATION = re.compile(
    "|".join(rf"{opening}(?:(?!\n\s*\n)[^{closing}])*{closing}?" for opening, closing in _MARKS)
    + r"|(?<!\S)[‘'](?:(?!\n\s*\n).)*?[,.!?;—][’'](?!\w)",
    re.DOTALL,
)
_SENTENCE = re.compile(r"\w.*?(?:(?<!Mr)(?<!Mrs)(?<!Dr)[.!?]|\n\s*\n|$)", re.DOTALL)
_DETERMINER = re.compile(r"the|an?|d(?:e[rmns]|ie|as)|(?:[dkms]?ein|ihr|dies)(?:e[mnrs]?)?|[aiz]u?m|zur|vom")
_PAST_PERFECT = re.compile(r"\b(?:had|hatten?)\b")
_NEW_TIME = re.compile(
    r"\W*(?:chapter|kapitel|[IVX]+\.|(?:\w+\W+){0,5}?(?:morning|evening|night|days?|weeks?|later|when|after|"
    r"morgens?|abends?|nacht|tage?n?|wochen?|später|als|nachdem)\b)",
    re.IGNORECASE,
)


def with_floors(books: Iterable[tuple[Record, Record]], events: int = 0) -> list[tuple[Record, Record]]:
    """Each labelled book with the floor's plot in place of emplot's."""
    return [(gold, floor_plot(plot["text"], plot["language"], events)) for gold, plot in books]


def floor_plot(text: str, language: str, events: int = 0) -> Record:
    quotations = [_span(match) | {"kind": "direct"} for match in _QUOTATION.finditer(text)]
    names = list(find_names(text))
    genders = _genders(text, language, names)
    mentions = _with_pronouns(text, language, names, genders, quotations)
    narrated = [mention for mention in mentions if not span_at(quotations, mention["start"])]
    characters = _characters(text, mentions, genders)
    sentences = [_span(match) for match in _SENTENCE.finditer(text)]
    is_first_person = any(character["id"] == NARRATOR for character in characters[:3])
    chosen = _events(sentences, quotations, events)
    return {
        "text": text,
        "language": language,
        "characters": characters,
        "mentions": mentions,
        "speech": _with_speakers(quotations, narrated),
        "tellings": [{"start": 0, "end": len(text), "level": 1, "teller": NARRATOR if is_first_person else None}],
        "scenes": _scenes(text, narrated),
        "flashbacks": [span for span in sentences if _PAST_PERFECT.search(text, span["start"], span["end"])],
        "events": chosen,
        "links": [{"cause": a["id"], "effect": b["id"], "kind": "causal"} for a, b in pairwise(chosen)],
    }


def find_names(text: str) -> Iterator[Record]:
    """Runs of capitalised words. A run's character is its first word that is no title, after any woman's title.

    A word is part of a name if it stands inside a sentence, is seldom in lower case and seldom follows a determiner.
    """
    counts = Counter(re.findall(r"\w+", text))
    inside, determined = Counter[str](), Counter[str]()
    for before, word in re.findall(r"\b(\w+)(?=(?:(?<=Mr)\.|(?<=Mrs)\.|,)?\s([A-ZÄÖÜ][a-zäöüß]+)\b)", text):
        inside[word] += 1
        determined[word] += bool(_DETERMINER.fullmatch(before.lower()) or re.fullmatch(r"[a-zäöü]{4,}e[nrs]", before))
    words = {
        word
        for word, count in inside.items()
        if count > 1 and 4 * determined[word] < count and 4 * counts[word.lower()] < counts[word] and word not in TITLES
    }
    if not words:
        return
    word = f"(?:{'|'.join(sorted(words))})\\b"
    for match in re.finditer(rf"\b(?=[A-ZÄÖÜ])(?:({'|'.join(sorted(TITLES))})\.?\s)?({word})(?:\s{word})*", text):
        character = f"{match[1]} {match[2]}" if match[1] in FEMALE_TITLES else match[2]
        yield _span(match) | {"character": character, "kind": "name"}


def _span(match: re.Match[str]) -> Record:
    return {"start": match.start(), "end": match.end()}


def _pronouns(text: str, language: str) -> list[Record]:
    kinds = {word: kind for kind, words in PRONOUNS[language].items() for word in words.split()}
    matches = re.finditer(rf"\b(?:{'|'.join(kinds)})\b", text, re.IGNORECASE)
    return [_span(match) | {"gender": kinds[match[0].lower()]} for match in matches]


def _genders(text: str, language: str, names: Sequence[Record]) -> dict[str, str]:
    """A character has the gender of its title, or else of most of the pronouns that come next after its names."""
    pronouns = [pronoun for pronoun in _pronouns(text, language) if pronoun["gender"] != NARRATOR]
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for name in names:
        index = bisect_left(pronouns, name["end"], key=lambda pronoun: pronoun["start"])
        title = re.split(r"\W", text[name["start"] : name["end"]])[0]
        if title in TITLES:
            votes[name["character"]]["female" if title in FEMALE_TITLES else "male"] += len(names)
        elif index < len(pronouns):
            votes[name["character"]][pronouns[index]["gender"]] += 1
    return {character: own.most_common(1)[0][0] for character, own in votes.items()}


def _with_pronouns(
    text: str, language: str, names: Sequence[Record], genders: dict[str, str], quotations: Sequence[Record]
) -> list[Record]:
    """A pronoun means the last name of its gender, and "I" outside quotation marks the narrator."""
    mentions, latest = [], {NARRATOR: NARRATOR}
    for span in sorted([*names, *_pronouns(text, language)], key=lambda span: span["start"]):
        if "character" in span:
            latest[genders.get(span["character"], "unknown")] = span["character"]
            mentions.append(span)
        elif span["gender"] in latest and not (span["gender"] == NARRATOR and span_at(quotations, span["start"])):
            mentions.append(span | {"character": latest[span["gender"]], "kind": "pronoun"})
    return mentions


def _characters(text: str, mentions: Sequence[Record], genders: dict[str, str]) -> list[Record]:
    """In the order of how often they are mentioned."""
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for name in (mention for mention in mentions if mention["kind"] == "name"):
        forms[name["character"]][" ".join(text[name["start"] : name["end"]].split())] += 1
    return [
        {
            "id": key,
            "name": max(forms[key], key=forms[key].__getitem__, default=key),
            "aliases": list(forms[key]),
            "gender": genders.get(key, "unknown"),
            "narrator": key == NARRATOR,
        }
        for key, _ in Counter(mention["character"] for mention in mentions).most_common()
    ]


def _with_speakers(quotations: Sequence[Record], narrated: Sequence[Record]) -> list[Record]:
    """The speaker is whoever the narration mentions just after the quotation or since the one before it.

    If there is nobody, two speakers are taken to alternate.
    """
    speech, speakers, previous_end = [], [None, None], 0
    for quotation in quotations:
        index = bisect_left(narrated, quotation["end"], key=lambda mention: mention["start"])
        after = [x for x in narrated[index : index + 1] if x["start"] - quotation["end"] <= TAG_DISTANCE]
        before = [x for x in narrated[max(0, index - 1) : index] if x["start"] >= previous_end]
        speaker = next((mention["character"] for mention in after + before), speakers[-2])
        if speaker != speakers[-1]:
            speakers.append(speaker)
        speech.append(quotation | {"speaker": speaker})
        previous_end = quotation["end"]
    return speech


def _scenes(text: str, narrated: Sequence[Record]) -> list[Record]:
    """A scene begins at a heading, or a paragraph that opens with a word of time. Whoever it mentions is present."""
    starts = [0]
    for gap in re.finditer(r"\n\s*\n\s*" if "\n\n" in text else r"\n\s*", text):
        if _NEW_TIME.match(text, gap.end()) and len(text[starts[-1] : gap.end()].split()) >= SCENE_WORDS:
            starts.append(gap.end())
    scenes = [{"start": start, "end": end, "present": set()} for start, end in pairwise([*starts, len(text)])]
    for mention in narrated:
        span_at(scenes, mention["start"])["present"].add(mention["character"])
    return scenes


def _events(sentences: Sequence[Record], quotations: Sequence[Record], count: int) -> list[Record]:
    """The longest sentence of narration in each of `count` equal parts. Every sixth counts as a turning point."""
    narration = [span for span in sentences if not span_at(quotations, span["start"])]
    parts = [narration[len(narration) * i // count : len(narration) * (i + 1) // count] for i in range(count)]
    longest = [max(part, key=lambda span: span["end"] - span["start"]) for part in parts if part]
    return [span | {"id": f"e{i + 1}", "order": i, "turning": i % 6 == 5} for i, span in enumerate(longest)]
