"""A stand-in for a good language model. It knows three of our stories, and reads each request as a model would."""

import json
import re

# The words that tell it, the event, and the indices of its causes.
PURSE = [
    ("found a purse on the road", "Anna found a purse on the road.", []),
    ("and kept it", "Anna kept the purse.", [0]),
    ("I have lost my purse", "Peter lost his purse.", []),
    ("went away and wept", "Peter wept over the rent.", [1, 2]),
    ("Anna could not sleep", "Anna lay awake that night.", [3]),
    ("gave the purse back", "Anna returned the purse.", [0, 4]),
    ("baked a cake", "Peter baked a cake.", [5]),
]
FERRY = [
    ("I have no money", "Owen had no money for the ferry.", []),
    ("she rowed him across", "Martha rowed Owen across the river.", [0]),
    ("she gave him her own red scarf", "Martha gave Owen a red scarf.", [1]),
    ("borrowed forty pounds from Mr. Crane", "Daniel borrowed forty pounds.", []),
    ("I want my forty pounds by Saturday noon", "Crane demanded forty pounds.", [3]),
    ("Daniel went secretly to the mill", "Daniel went to the mill.", [4]),
    ("went down to the landing", "Martha went to the landing.", [4]),
    ("She rang it with all her strength", "Martha rang the ferry bell.", [6]),
    ("counted forty pounds onto the table", "Owen paid the forty pounds.", [1, 4]),
    ("The Quills kept their cottage", "The Quills kept the cottage.", [8]),
]
LODGER = [
    ("a stranger knocked at the door", "A stranger came to the inn.", [4]),
    ("Tom rode to the fair", "Tom rode to the fair.", []),
    ("the clock was gone from the wall", "Felix Lorne stole the clock.", [0, 1, 4]),
    ("I made that clock", "Felix Lorne made the clock.", []),
    ("Your father never paid me", "The father never paid Felix Lorne.", [3]),
    ("I carried the clock away", "Felix Lorne carried the clock away.", []),
    ("I burned the letter", "Hester burned the letter.", [4]),
]
TOLD = PURSE + FERRY + LODGER
REPEATS = {"Felix Lorne carried the clock away.": "Felix Lorne stole the clock."}
EARLIER = {"Felix Lorne made the clock.", "The father never paid Felix Lorne."}
DECISIONS = {"Anna kept the purse.": "asking for its owner", "Anna returned the purse.": "keeping it"}
# As a reader of one passage knows them: the name, what the text calls them, and the gender.
PEOPLE = [
    *((name, [name], "female") for name in ("Anna", "Martha")),
    *((name, [name], "male") for name in ("Peter", "Paul", "Owen", "Daniel", "Crane", "Tom")),
    ("the narrator", ["Hester"], "female"),
    ("Mr. Grey", ["Mr. Grey", "the lodger", "a stranger"], "male"),
    ("Felix Lorne", ["Felix Lorne"], "male"),
]
TRUE_NAMES = {"the narrator": "Hester", "Mr. Grey": "Felix Lorne"}
# The words with which each begins.
TELLERS = [
    ("I kept a small inn", "the narrator", 1),
    ("A year later", "the narrator", 1),
    ("My true name", "Felix Lorne", 2),
    ("I read the letter", "the narrator", 1),
]
SCENES = [
    ("I kept a small inn", "the inn", ["the narrator", "Tom", "Mr. Grey"]),
    ("Tom rode to the fair", "Marby inn", ["the narrator"]),
    ("A year later", "the inn", ["the narrator"]),
    ("My true name", "the workshop", ["Felix Lorne"]),
    ("I read the letter", "the inn", ["the narrator", "Tom"]),
]
TIES = [
    ("with my brother Tom", "Tom", "sibling", "the narrator"),
    ("he paid in gold", "Mr. Grey", "friend", "the narrator"),
]
CAUSES = {
    event: [story[index][1] for index in causes] for story in (PURSE, FERRY, LODGER) for _, event, causes in story
}
# How the instructions of each kind of request begin to differ.
KINDS = {
    "read": "and take notes",
    "cast": "Settle who is who",
    "world": "the places and relations that they noted",
    "plot": "write its plot",
    "outline": "Give them a shape",
    "reword": "a reader has since corrected",
    "repair": "a parser found",
    "propose": "you find the causal links",
    "counterfactual": "You test proposed causal links",
    "why": "neither a cause nor an effect",
    "titles": "Give each episode",
    "ready": '{"ready"',
    "one-go": "draw its causal graph",
    "compare": "two causal graphs",
    "rate": "score it on three criteria",
    "stac": "one of four classes",
}


class Question:
    """The messages of a request."""

    def __init__(self, task: str, material: str) -> None:
        self.task, self.material = task, material
        self.kind = next(kind for kind, words in KINDS.items() if words in task)
        self.is_second_try = "An earlier answer" in material

    @property
    def events(self) -> dict[str, int]:
        """The number of each listed event."""
        listed = self.material.partition("<events>")[2].partition("</events>")[0]
        return {text: int(number) for number, text in re.findall(r"^(\d+)\. (.*?)(?: \(\w+\))?$", listed, re.M)}

    def answer(self) -> dict:
        return getattr(self, f"_{self.kind}")()

    def written(self) -> str:
        return json.dumps(self.answer())

    def listed(self, tag: str) -> dict[int, str]:
        """The numbered lines between the tags."""
        inside = self.material.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]
        return {int(number): line for number, line in re.findall(r"^(\d+)\. (.*)$", inside, re.M)}

    def _read(self) -> dict:
        text = self.material.rpartition("</before>")[2]
        sentences = re.findall(r"\[(\d+)\] ([^\[]*)", text)

        def found(table):
            return [(int(number), *row) for row in table for number, sentence in sentences if row[0] in sentence]

        is_lodger = bool(found(SCENES))
        people = [x for x in PEOPLE if any(words in text for words in x[1]) or (is_lodger and x[0] == "the narrator")]
        everyone = [{"sentence": 1, "place": "", "present": [name for name, *_ in people]}]
        return {
            "summaries": [
                {"section": number, "summary": f"It tells of {' and '.join(name for name, *_ in people)}."}
                for number in range(1, text.count("<section") + 1)
            ],
            "people": [
                {"name": name, "called": called, "gender": gender, "who": ""} for name, called, gender in people
            ],
            "voices": [{"sentence": n, "teller": who, "level": level} for n, _, who, level in found(TELLERS)]
            or [{"sentence": 1, "teller": "the narrator" if is_lodger else "", "level": 1}],
            "scenes": [{"sentence": n, "place": place, "present": who} for n, _, place, who in found(SCENES)]
            or everyone,
            "flashbacks": [{"first": n, "last": n + 4} for n, *_ in found([("My true name",)])],
            "relations": [
                {"a": a, "kind": kind, "b": b, "sentence": n, "quote": q} for n, q, a, kind, b in found(TIES)
            ],
            "events": [
                {"event": event, "sentence": n, "quote": quote, "weight": 2} for n, quote, event, _ in found(TOLD)
            ],
        }

    def _cast(self) -> dict:
        notes = {}
        for number, line in self.listed("people").items():
            name = re.match("[^(:]+", line)[0].strip()
            notes.setdefault(TRUE_NAMES.get(name, name), []).append(number)
        return {"characters": [{"name": name, "who": "", "notes": own} for name, own in notes.items()], "voices": []}

    def _world(self) -> dict:
        notes = {}
        for number, line in self.listed("places").items():
            notes.setdefault("Dunmoor" if "workshop" in line else "the inn", []).append(number)
        ties = self.listed("relations").items()
        return {
            "places": [{"name": name, "notes": own} for name, own in notes.items()],
            "relations": [{"note": n, "kind": "sibling", "first": 1, "last": 99} for n, x in ties if "sibling" in x],
            "earlier": [],
        }

    def _plot(self) -> dict:
        asked = re.search(r"one of (\d+) to (\d+)", self.material)
        notes = {line.partition(" “")[0]: number for number, line in self.listed("notes").items()}
        events = [
            {
                "note": number,
                "retold": [notes[again] for again, first in REPEATS.items() if first == text and again in notes],
                "event": text,
                "not_chosen": DECISIONS.get(text, ""),
                "weight": 3,
            }
            for text, number in notes.items()
            if REPEATS.get(text) not in notes and (not asked or int(asked[1]) <= number <= int(asked[2]))
        ]
        return {"events": events}

    def _outline(self) -> dict:
        events = self.events
        order = sorted(events.values(), key=lambda number: self.listed("events")[number] not in EARLIER)
        cuts = sorted({1, len(events) // 2 + 1})
        episodes = [{"first": first, "title": f"Act {number}"} for number, first in enumerate(cuts, 1)]
        return {"episodes": episodes, "order": order, "turning": sorted(events.values(), reverse=True)[:3]}

    def _reword(self) -> dict:
        changes = re.findall(
            r"^(\d+)\. (.*)\n.*\n +Correction: .*(?:means|words of) (.*), not (.*)\.", self.material, re.M
        )
        return {"lines": [{"number": int(n), "line": line.replace(wrong, right)} for n, line, right, wrong in changes]}

    def _repair(self) -> dict:
        return {"events": [{"number": number, "event": text} for text, number in self.events.items()]}

    def _propose(self) -> dict:
        asked = {int(number) for number in re.findall(r"\d+", self.material.partition("</events>")[2].split(".")[0])}
        events = self.events
        links = [
            {"effect": number, "cause": events[cause], "reason": f"Because: {cause}", "certainty": "certain"}
            for effect, number in events.items()
            for cause in CAUSES.get(effect, ())
            if number in asked and cause in events
        ]
        return {"links": links}

    def _counterfactual(self) -> dict:
        texts = {number: text for text, number in self.events.items()}
        verdicts = [
            {"link": int(link), "without": "Nothing changes.", "still_happens": not self._causes(texts, cause, effect)}
            for link, cause, effect in re.findall(r"Link (\d+): without event (\d+), would event (\d+)", self.material)
        ]
        return {"verdicts": verdicts}

    @staticmethod
    def _causes(texts: dict[int, str], cause: str, effect: str) -> bool:
        return texts[int(cause)] in CAUSES.get(texts[int(effect)], ())

    def _why(self) -> dict:
        return {"links": []}

    def _titles(self) -> dict:
        numbers = re.findall(r"^Episode (\d+)", self.material, re.M)
        return {"titles": [{"episode": int(number), "title": f"Act {number}"} for number in numbers]}

    def _ready(self) -> dict:
        return {"ready": True}
