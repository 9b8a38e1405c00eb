"""Two linear probes on the encoder's word vectors: is this word a person, and is it a woman."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from emplot.language.annotation import annotate
from emplot.language.encoder import Vectors
from emplot.language.german.nouns import person_noun
from emplot.language.phrase import given_names
from training import data
from training.cast.passages import Passage

MOST_USES = 12  # Of one word, so that the probes learn what rare words have in common.
STRENGTH = 0.05  # Inverse regularisation.

Example = tuple[str, Vectors, bool, bool | None]


def train_probes(passages: Sequence[Passage]) -> Vectors:
    uses = Counter[tuple[str, bool]]()
    examples = []
    for word, state, person, female in (*_english(passages), *_german()):
        uses[word, person] += 1
        if uses[word, person] <= MOST_USES:
            examples.append((state, person, female))
    columns = []
    for question in (1, 2):
        asked = [example for example in examples if example[question] is not None]
        model = LogisticRegression(C=STRENGTH, max_iter=200, class_weight={True: 2.0 if question == 1 else 1.3})
        model.fit(np.array([example[0] for example in asked]), [example[question] for example in asked])
        columns.append(np.append(model.coef_[0], model.intercept_))
    return np.array(columns, np.float32).T


def _english(passages: Sequence[Passage]) -> Iterator[Example]:
    """LitBank says which nouns are people, and their pronouns say who is a woman."""
    for passage in passages:
        tokens = passage.parse.tokens
        votes: dict[str, int] = defaultdict(int)
        for i, referent in passage.referents.items():
            votes[referent] += (tokens[i].lower in ("she", "her")) - (tokens[i].lower in ("he", "him", "his"))
        for token in tokens:
            if token.tag in ("NN", "NNP") and token.dep != "compound":
                referent = passage.referents.get(token.i)
                female = votes[referent] > 0 if referent and votes[referent] else None
                yield token.lower, passage.encoding.states(slice(token.i, token.i + 1))[0], bool(referent), female


def _german() -> Iterator[Example]:
    """Here the word lists label the nouns. Other names, and animals, are left out as unknown."""
    for record in data.records("redewiedergabe", "train"):
        if not record["fictional"]:
            continue
        parse, encoding = annotate(record["text"], "de")
        for token in parse.tokens:
            if token.tag not in ("NN", "NE") or token.has("Number=Plur"):
                continue
            noun, given = person_noun(token.text), given_names("de").get(token.text)
            gender = given or (noun.gender if noun else None)
            if gender or (noun is None and token.tag == "NN" and token.entity != "PER"):
                state = encoding.states(slice(token.i, token.i + 1))[0]
                yield token.lower, state, gender is not None, gender == "female" if gender else None
