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
    """A member of the cast.

    Attributes:
        id: The name by which everything else refers to the character.
        name: A name that can stand in a sentence: "Della", "Mr. Bennet", "the wolf", "der Wolf".
        aliases: The book's other names and descriptions for the character.
        gender: None if unknown.
        narrator: Whether the character is a first-person narrator.
        role: "main" with at least 55% of the highest centrality and enough scenes.
        polarity: The sign of `valence`, or None if that is near 0. It is no moral verdict.
        centrality: Harmonic temporal closeness, from 0 to 1. See `temporal_closeness`.
        teneto_closeness: Temporal closeness as Konle and Jannidis (2022) define it.
        valence, arousal: The mean ratings, from -1 to 1, of the words of the character's actions.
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
    """A name, description or pronoun that refers to one character.

    Attributes:
        start, end: Its words. A description includes its article: "the old man".
        character: The character's id.
        kind: "name", "description" or "pronoun".
        certainty: The model's estimate, from 0 to 1, that the character is right. None where no model chose.
    """

    character: str
    kind: MentionKind = "name"
    certainty: float | None = None


@dataclass(frozen=True, slots=True)
class Speech(Span):
    """A stretch of represented speech, thought or writing.

    Attributes:
        start, end: Its words. Direct speech includes its quotation marks, and overlaps no other direct speech.
        kind: "direct", "indirect", "reported" or "free_indirect".
        speaker, addressee: The characters' ids, or None if unknown.
        speaker_certainty, addressee_certainty: The model's estimates, from 0 to 1, that these are right.
    """

    kind: SpeechKind
    speaker: str | None = None
    addressee: str | None = None
    speaker_certainty: float | None = None
    addressee_certainty: float | None = None


@dataclass(frozen=True, slots=True)
class Telling(Span):
    """A stretch of text with one teller, at one narrative level.

    Attributes:
        start, end: The stretch.
        level: 1 is the book's own narration, and covers the text. A tale, letter or diary lies in a lower level.
        teller: The character's id, or None for a narrator who is no character.
    """

    level: int
    teller: str | None = None


@dataclass(frozen=True, slots=True)
class Doubt(Span):
    """A question about the cast, to be answered with yes or no.

    Attributes:
        start, end: A passage that helps to decide it.
        kind: "same" asks whether `character` and `other` are one person, "alias" whether `alias` really means
            `character`, and "teller" whether `character` tells the telling that begins at `start`.
        character: A character's id. For "teller", the present teller or, if there is no named one, the best guess.
        other: A second character's id. For "teller", the runner-up.
        alias: The name in question.
    """

    kind: DoubtKind
    character: str
    other: str | None = None
    alias: str | None = None


@dataclass(frozen=True, slots=True)
class Action(Span):
    """A subject-verb-object triple from the narration, as in Konle and Jannidis (2022). A passive is turned round.

    Attributes:
        start, end: The words that tell it.
        scene: The index of its scene.
        subject, object: A character's id, or else a lemma, or None.
        verb: The verb's lemma.
        negated: Whether the clause denies it.
        subject_is_character, object_is_character: Whether that side is a character's id.
        valence, arousal: The mean ratings of its words, from -1 to 1.
    """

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
    """What passes between two characters in one scene.

    Attributes:
        characters: The two ids, in alphabetical order.
        fight, erotic: The share of the scene's actions that are of this kind and between the two.
        talk: The share of the scene's words that the two say to each other.
        valence: The mean rating of the actions between the two, from -1 to 1.
        kinds: Shares like `fight`, for the kinds of interaction that the user added.
        warmth: From -1 (hostile) to 1 (loving). It also reads what the two say to and think of each other.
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
    """A stretch of text in which time, place, action and cast stay about the same: one step of the temporal graph.

    The measures follow Konle and Jannidis (2022). What is unknown is None.

    Attributes:
        start, end: The stretch.
        present: The ids of the characters who are bodily there. Each of them meets all the others.
        valence: The mean rating of the words of its actions, from -1 (unpleasant) to 1 (pleasant).
        arousal: The same, from -1 (calm) to 1 (agitated).
        fight, erotic: The share of its actions that have a word of that list.
        talk: The share of its words that are direct speech.
        weight: Personal weight: the mean centrality of those present.
        relevance: The summed importance of its events, as a share of the book's highest sum.
        kinds: Shares like `fight`, for the kinds of interaction that the user added.
        interactions: Only the pairs between whom something passes.
        place: The id of the place where it is set.
        time: The book's words for when it is: "one evening in May".
        gap: The book's words for the time since the scene before: "three years later".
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
    """A place where scenes are set.

    Attributes:
        id: The name by which scenes refer to it.
        name: The book's name for it, in at most four words.
        aliases: The book's other names for it.
    """

    id: str
    name: str
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Relation(Span):
    """A lasting tie between two characters, such as kinship, love or enmity.

    Attributes:
        start, end: The stretch of text over which it holds.
        a, b: The characters' ids. For "parent" and "employer", `a` is the parent or employer of `b`.
        kind: The kind of tie.
        evidence: The passage that shows it. Only a relation that the user added may have none.
        origin: Whether emplot's own models ("local"), a language model ("llm") or the user gave it.
    """

    a: str
    b: str
    kind: RelationKind
    evidence: Span | None = None
    origin: Origin = "local"


@dataclass(frozen=True, slots=True)
class SceneWords:
    """How often each noun, verb and adjective occurs in a scene. Characters' names are left out.

    Attributes:
        narration: The count of each lemma outside direct speech.
        speech: The count of each lemma in direct speech.
    """

    narration: Mapping[str, int]
    speech: Mapping[str, int]


def teller_at(offset: int, tellings: Iterable[Telling]) -> str | None:
    """The teller of the innermost telling that holds the offset."""
    around = [telling for telling in tellings if telling.start <= offset < telling.end]
    return max(around, key=lambda telling: telling.level).teller if around else None


def direct_speech(speech: Iterable[Speech]) -> list[Speech]:
    """The spans of direct speech, in order. A turn of a conversation refers to its pieces by their indices here."""
    return [span for span in speech if span.kind == "direct"]
