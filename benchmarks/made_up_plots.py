"""Made-up plots with a planted structure, for tests and for benchmarks at sizes that no shelf of ours has."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from emplot.model.causal import Event, ExpertIndex, Link
from emplot.model.plot import Plot
from emplot.model.story import Action, Character, Scene, SceneWords, Speech
from emplot.model.text import Chapter
from emplot.network.centrality import with_centrality
from emplot.output import plot_json


@dataclass(frozen=True)
class Situation:
    told: str
    said: str
    valence: float = 0.0
    fight: float = 0.0
    erotic: float = 0.0


SITUATIONS = {
    "travel": Situation("journey ship voyage harbour luggage", "farewell onward distant weather"),
    "dinner": Situation("dinner guest dance banquet gown", "pleasant charming compliment delicious", 0.4),
    "haunting": Situation("ghost phantom terror shudder corpse", "listen dreadful midnight beware", -0.6),
    "fight": Situation("sword blood wound pistol attack", "surrender coward strike defend", -0.5, fight=0.3),
    "courting": Situation("kiss embrace blush caress lover", "dearest forever heart promise", 0.6, erotic=0.3),
    "wedding": Situation("wedding bride bridegroom honeymoon betrothal", "blessing vow happiness toast", 0.7),
    "captured": Situation("prison chain dungeon captive fetter", "mercy guard silence hopeless", -0.4),
    "freed": Situation("rescue escape liberty refuge release", "quickly follow outside thankful", 0.5),
}
# Each genre's three acts. Now and then, in any act of any book, someone is captured and then freed.
GENRES = {
    "horror": (("travel", "dinner"), ("haunting", "travel"), ("fight", "haunting")),
    "romance": (("dinner", "travel"), ("courting", "dinner"), ("wedding", "courting")),
}
CAPTURES = 0.1

_EVERYDAY = ["room", "door", "morning", "window", "table", "road", "garden", "letter", "evening", "chair"]
_HERO_VERBS, _VILLAIN_VERBS = ("wonder", "hope", "remember"), ("snarl", "seize", "threaten")
_INDEX = ExpertIndex("specific", "dynamic", "episodic", "initiate", "current", "current", "impactful")


def made_up_plot(genre: str, seed: int, scenes: int = 36, sentences: int = 6, title: str | None = None) -> Plot:
    """A heroine is there throughout, a villain from the second act on, and five others come and go in turn."""
    rng = random.Random(f"{genre} {seed}")
    cast = [
        Character("heroine", f"Ada{seed}", gender="female", valence=0.3),
        Character("villain", f"Grim{seed}", gender="male", valence=-0.3),
        *(Character(f"extra{k}", f"Extra{k}", gender=rng.choice(["female", "male"]), valence=0.1) for k in range(5)),
    ]
    names = {character.id: character.name for character in cast}
    text, spans, words, actions, speech, events = "", [], [], [], [], []
    for index, kind in enumerate(_situations(genre, scenes, rng)):
        situation, start = SITUATIONS[kind], len(text)
        present = ["heroine", f"extra{5 * index // scenes}"]
        present += ["villain"] if 3 * index >= scenes and rng.random() < 0.6 else []
        told: Counter[str] = Counter()
        said: Counter[str] = Counter()
        for _ in range(sentences):
            who = rng.choice(present)
            verb = rng.choice(_VILLAIN_VERBS if who == "villain" else _HERO_VERBS)
            nouns = [*rng.sample(situation.told.split(), 3), rng.choice(_EVERYDAY)]
            line = rng.choices(situation.said.split(), k=4)
            sentence, quote = f"{names[who]} did {verb} {' '.join(nouns)}.", f'"{" ".join(line)}!"'
            end = len(text) + len(sentence)
            actions.append(Action(len(text), end, index, who, verb, nouns[0], subject_is_character=True))
            speech.append(Speech(end + 1, end + 1 + len(quote), "direct", who))
            text += f"{sentence} {quote}\n\n"
            told.update([verb, *nouns])
            said.update(line)
        words.append(SceneWords(dict(told), dict(said)))
        spans.append(
            Scene(
                start,
                len(text),
                tuple(present),
                valence=situation.valence + rng.gauss(0, 0.1),
                arousal=rng.random(),
                fight=situation.fight,
                erotic=situation.erotic,
                talk=rng.uniform(0.2, 0.6),
                relevance=rng.uniform(0.6, 1) if kind in ("haunting", "courting") else rng.uniform(0, 0.5),
            )
        )
        if index % 3 == 0:
            stac = "task" if 2 * index < scenes else "consequence"
            events.append(
                Event(id=f"e{index}", text=kind, start=start, end=start + 1, scene=index, stac=stac, index=_INDEX)
            )
    characters, weighed = with_centrality(cast, spans)
    return Plot(
        title=title or f"{genre.title()} {seed}",
        language="en",
        text=text,
        chapters=(Chapter(0, len(text), "Chapter One"),),
        characters=characters,
        speech=tuple(speech),
        scenes=weighed,
        actions=tuple(actions),
        events=tuple(events),
        links=tuple(Link(cause=a.id, effect=b.id) for a, b in zip(events, events[2:], strict=False)),
        words=tuple(words),
    )


def write_plot(folder: Path, plot: Plot) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / plot_json.FILE_NAME).write_bytes(plot_json.dumps(plot))


def write_corpus(folder: Path, books_a_genre: int) -> Path:
    """Books named `horror0`, `romance0` and so on, of different lengths. Returns their meta.csv, beside the folder."""
    rows = ["file,genre,year"]
    for genre in GENRES:
        for seed in range(books_a_genre):
            write_plot(folder / f"{genre}{seed}", made_up_plot(genre, seed, scenes=30 + 3 * (seed % 8)))
            rows.append(f"{genre}{seed}.txt,{genre},{1800 + 3 * len(rows)}")
    meta = folder.with_name(f"{folder.name}-meta.csv")
    meta.write_text("\n".join(rows) + "\n", encoding="utf-8")
    return meta


def _situations(genre: str, count: int, rng: random.Random) -> Sequence[str]:
    kinds: list[str] = []
    while len(kinds) < count:
        act = GENRES[genre][3 * len(kinds) // count]
        kinds += ["captured", "freed"] if rng.random() < CAPTURES else [rng.choice(act)]
    return kinds[:count]
