"""Everything that is known of a book before its causal graph."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from emplot.language.clause import Clause
from emplot.language.encoder import Encoding
from emplot.language.parse import Parse
from emplot.model.story import Action, Character, Doubt, Mention, Place, Relation, Scene, SceneWords, Speech, Telling
from emplot.model.text import Span, Text

if TYPE_CHECKING:
    from emplot.narrative.narration import Narration


@dataclass(frozen=True, slots=True)
class ScoredDoubt:
    """A doubt, the probability that the cast is wrong in it, and about how many mentions would then move."""

    doubt: Doubt
    probability: float
    mentions: float


@dataclass(frozen=True, slots=True)
class Cast:
    """The characters, most mentioned first, and their mentions, speech and tellings, each sorted by start.

    `dialogue` is the speech as scenes and actions see it: there every quoted tale is narration, with speech of its own.
    In `speech`, a short tale is still the turn that it is in its conversation.
    """

    characters: tuple[Character, ...]
    mentions: tuple[Mention, ...]
    speech: tuple[Speech, ...]
    dialogue: tuple[Speech, ...]
    tellings: tuple[Telling, ...]
    scored_doubts: tuple[ScoredDoubt, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Story:
    """A book's text, cast, scenes and world: the input of the causal stages.

    All spans are sorted by start. `words` has one entry a scene, and `dialogue` is as in `Cast`. `model_cast` is the
    cast before a reader's corrections, where it is a language model's.
    """

    text: Text
    parse: Parse
    encoding: Encoding
    clauses: tuple[Clause, ...]
    characters: tuple[Character, ...]
    mentions: tuple[Mention, ...]
    speech: tuple[Speech, ...]
    tellings: tuple[Telling, ...]
    scenes: tuple[Scene, ...]
    actions: tuple[Action, ...]
    words: tuple[SceneWords, ...]
    dialogue: tuple[Speech, ...]
    narration: "Narration"
    places: tuple[Place, ...] = ()
    flashbacks: tuple[Span, ...] = ()
    relations: tuple[Relation, ...] = ()
    model_cast: Cast | None = None
    scored_doubts: tuple[ScoredDoubt, ...] = ()

    @property
    def cast(self) -> Cast:
        return Cast(self.characters, self.mentions, self.speech, self.dialogue, self.tellings)
