"""Everything that is known of a book before its causal graph."""

from dataclasses import dataclass

from emplot.language.clause import Clause
from emplot.language.encoder import Encoding
from emplot.language.parse import Parse
from emplot.model.story import Action, Character, Mention, Scene, SceneWords, Speech
from emplot.model.text import Text


@dataclass(frozen=True, slots=True)
class Cast:
    """The characters, most mentioned first; their mentions, sorted by start; and the speech with its speakers."""

    characters: tuple[Character, ...]
    mentions: tuple[Mention, ...]
    speech: tuple[Speech, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Story:
    """All spans are sorted by start. `words` has one entry a scene."""

    text: Text
    parse: Parse
    encoding: Encoding
    clauses: tuple[Clause, ...]
    characters: tuple[Character, ...]
    mentions: tuple[Mention, ...]
    speech: tuple[Speech, ...]
    scenes: tuple[Scene, ...]
    actions: tuple[Action, ...]
    words: tuple[SceneWords, ...]
