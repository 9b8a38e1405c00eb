"""A parser's own labels, by what they mean."""

from dataclasses import dataclass

Labels = tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class ParserLabels:
    """The values of a token's `dep`, `tag` and `entity` that shared code asks for. Those that a parser lacks are empty.

    Parts of speech (`pos`) and morphology need no entry: every spaCy pipeline takes them from Universal Dependencies.
    """

    # Dependency labels.
    subject: Labels  # Any subject: active, passive or dummy.
    active_subject: Labels
    passive_subject: Labels
    expletive: Labels  # A dummy "it" or "there".
    object: Labels  # Direct or indirect.
    accusative_object: Labels  # Of a verb, or of a preposition where that has a label of its own.
    prepositional_object: Labels
    predicative: Labels  # The noun after a copula.
    possessor: Labels
    possessive_determiner: Labels
    determiner: Labels
    name_part: Labels  # A word of a name or compound other than its head.
    noun_premodifier: Labels  # That, or a possessor that always stands before its noun.
    apposition: Labels
    noun_description: Labels  # A clause or an apposition that says which one a noun means.
    conjunct: Labels
    coordinator: Labels
    relative_clause: Labels
    clause_with_own_subject: Labels  # It never shares that of the clause above.
    extraposed_clause: Labels  # What a dummy subject stands for: "it was plain that she had gone".
    particle: Labels  # Of a phrasal or separable verb.
    auxiliary: Labels  # An auxiliary that hangs from its main verb.
    verb_under_auxiliary: Labels  # A main verb that hangs from its auxiliary.

    # Tags.
    relative_pronoun_tags: Labels
    reflexive_tags: Labels
    possessive_tags: Labels
    demonstrative_tags: Labels  # "This" as a pronoun.
    discourse_deixis_tags: Labels  # A "this" or "thereby" that may stand for a whole clause.
    existential_tags: Labels  # The "there" of "there was".
    answer_particle_tags: Labels  # "Yes" and "no", where they are not tagged as interjections.
    tenseless_modal_tags: Labels
    word_joint_tags: Labels  # A hyphen or a genitive ending that is a token of its own.
    plural_noun_tags: Labels

    # Named entities.
    person_entities: Labels
    place_entities: Labels
