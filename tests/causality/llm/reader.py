"""A stand-in for a good language model. It knows two of our stories, and reads each request as a model would."""

import json
import re

# The words that tell it, the event, and the places of its causes.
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
DECISIONS = {"Anna kept the purse.", "Anna returned the purse."}
CAUSES = {event: [story[place][1] for place in causes] for story in (PURSE, FERRY) for _, event, causes in story}
# How the instructions of each kind of request begin to differ.
KINDS = {
    "events": "You write down the key events",
    "repair": "a parser found",
    "select": "there are too many",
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

    def _events(self) -> dict:
        sentences = re.findall(r"\[(\d+)\] ([^\[]*)", self.material)
        events = [
            {"event": event, "sentence": int(number), "quote": quote, "agent": "", "decision": event in DECISIONS}
            for quote, event, _ in PURSE + FERRY
            for number, sentence in sentences
            if quote in sentence
        ]
        return {"summary": "", "events": events}

    def _repair(self) -> dict:
        return {"events": [{"number": number, "event": text} for text, number in self.events.items()]}

    def _select(self) -> dict:
        return {"keep": sorted(self.events.values(), reverse=True)}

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
