"""Who is in a story, who speaks, and what each scene holds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from emplot.model.text import Span

Gender = Literal["female", "male"]
SpeechKind = Literal["direct", "indirect", "reported", "free_indirect"]
MentionKind = Literal["name", "description", "pronoun"]
RelationKind = Literal["parent", "employer", "sibling", "spouse", "kin", "lover", "friend", "enemy"]
DoubtKind = Literal["same", "alias", "teller"]
Origin = Literal["local", "llm", "user"]

DIRECTED: frozenset[RelationKind] = frozenset({"parent", "employer"})


@dataclass(frozen=True, slots=True)
class Character:
    """A figure of the story. `name` is fit to stand in a sentence: "Della", "Mr. Bennet", "the wolf", "der Wolf".

    `centrality` is harmonic temporal closeness, and `teneto_closeness` the definition of Konle and Jannidis.
    """

    id: str
    name: str
    aliases: tuple[str, ...] = ()
    gender: Gender | None = None
    narrator: bool = False
    role: Literal["main", "supporting"] = "supporting"
    polarity: Literal["positive", "negative"] | None = None
    centrality: float = 0.0
    teneto_closeness: float = 0.0
    valence: float | None = None
    arousal: float | None = None


@dataclass(frozen=True, slots=True)
class Mention(Span):
    """Words that refer to one character. The span of a description includes its article: "the old man".

    `certainty` is the model's own estimate, from 0 to 1, that the character is right. None where no model chose.
    """

    character: str
    kind: MentionKind = "name"
    certainty: float | None = None


@dataclass(frozen=True, slots=True)
class Speech(Span):
    """Represented speech, thought or writing. A direct span includes its quotation marks, and overlaps no other one."""

    kind: SpeechKind
    speaker: str | None = None
    addressee: str | None = None
    speaker_certainty: float | None = None
    addressee_certainty: float | None = None


@dataclass(frozen=True, slots=True)
class Telling(Span):
    """A stretch of text with one teller, who is None for a narrator who is no character.

    Level 1 is the book's own narration, and covers the text. A tale, letter or diary lies inside one of a lower level.
    """

    level: int
    teller: str | None = None


@dataclass(frozen=True, slots=True)
class Doubt(Span):
    """A question about the cast, to be answered with yes or no. The span is a passage that helps to decide it.

    `same`: are `character` and `other` one person? `alias`: does the name `alias` really mean `character`? `teller`: is
    the telling that begins at `start` told by `character`? That is its present teller or, where it has none or a
    nameless one, the best guess, and `other` is the runner-up.
    """

    kind: DoubtKind
    character: str
    other: str | None = None
    alias: str | None = None


@dataclass(frozen=True, slots=True)
class Action(Span):
    """A subject-verb-object triple from the narration. Subject and object are a character's id, else a lemma."""

    scene: int
    subject: str | None
    verb: str
    object: str | None
    negated: bool = False
    subject_is_character: bool = False
    object_is_character: bool = False
    valence: float | None = None
    arousal: float | None = None


@dataclass(frozen=True, slots=True)
class Interaction:
    """What passes between two characters in one scene. `kinds` holds the scores of kinds that the user added.

    `warmth` runs from -1, hostile, to 1, loving. It also reads what the two say to and think of each other.
    """

    characters: tuple[str, str]
    fight: float = 0.0
    erotic: float = 0.0
    talk: float = 0.0
    valence: float | None = None
    kinds: Mapping[str, float] = field(default_factory=dict)
    warmth: float | None = None


@dataclass(frozen=True, slots=True)
class Scene(Span):
    """A stretch that keeps time, place, action and cast roughly constant.

    Everyone `present` meets everyone else; `interactions` lists only the pairs between whom something passes.
    `weight` is the mean centrality of those present, and `relevance` comes from the causal graph.
    `place` is a place's id. `time` and `gap` are the book's words for when the scene is ("one evening in May") and for
    the time since the scene before ("three years later").
    """

    present: tuple[str, ...] = ()
    valence: float | None = None
    arousal: float | None = None
    fight: float = 0.0
    erotic: float = 0.0
    talk: float = 0.0
    weight: float | None = None
    relevance: float | None = None
    kinds: Mapping[str, float] = field(default_factory=dict)
    interactions: tuple[Interaction, ...] = ()
    place: str | None = None
    time: str | None = None
    gap: str | None = None


@dataclass(frozen=True, slots=True)
class Place:
    """Where scenes are set. `name` has at most four words, and `aliases` are the book's other names for it."""

    id: str
    name: str
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Relation(Span):
    """A lasting tie between two characters, over the stretch in which it holds. As parent or employer, `a` is `b`'s.

    `evidence` is the passage that shows it. Only a user's own relation may have none.
    """

    a: str
    b: str
    kind: RelationKind
    evidence: Span | None = None
    origin: Origin = "local"


@dataclass(frozen=True, slots=True)
class SceneWords:
    """How often each noun, verb and adjective occurs in a scene, by lemma. Characters' names are left out."""

    narration: Mapping[str, int]
    speech: Mapping[str, int]


def teller_at(offset: int, tellings: Iterable[Telling]) -> str | None:
    """The teller of the innermost telling that holds the offset."""
    around = [telling for telling in tellings if telling.start <= offset < telling.end]
    return max(around, key=lambda telling: telling.level).teller if around else None


def direct_speech(speech: Iterable[Speech]) -> list[Speech]:
    """The direct spans, in order. A turn of a conversation knows its pieces by their places in this list."""
    return [span for span in speech if span.kind == "direct"]
