"""Linear probes on the encoder's word vectors: the four questions of `Meaning`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from emplot.language.encoder import STATE_SCALE, Vectors
from emplot.language.german.nouns import person_noun
from emplot.language.parse import Token
from emplot.language.people import PEOPLE
from emplot.language.phrase import pronouns
from training.cast.passages import NOBODY, Passage

MOST_USES = 8  # Of one word, so that the probes learn what rare words have in common.
STRENGTH = 0.05  # Inverse regularisation.
QUESTIONS = {"person": 2.0, "female": 1.3, "agent": 1.0, "patient": 2.0}  # With the weight of a yes.


def train_probes(passages: Sequence[Passage]) -> Vectors:
    uses = Counter[tuple[str, str, bool]]()
    examples = defaultdict(list)
    for passage in passages:
        for question, token, answer in _answers(passage):
            uses[question, token.lower, answer] += 1
            if uses[question, token.lower, answer] <= MOST_USES:
                examples[question].append((passage.encoding.packed_states[token.i], answer))
    columns = []
    for question, weight in QUESTIONS.items():
        states, answers = zip(*examples[question], strict=True)
        model = LogisticRegression(C=STRENGTH, max_iter=60, tol=1e-3, class_weight={True: weight})
        model.fit(np.array(states, np.float32) / STATE_SCALE, answers)
        columns.append(np.append(model.coef_[0], model.intercept_))
    return np.array(columns, np.float32).T


def _answers(passage: Passage) -> Iterator[tuple[str, Token, bool]]:
    """The labels say which nouns are people, and their pronouns say who is a woman."""
    tokens, language = passage.parse.tokens, passage.parse.language
    relations, votes = PEOPLE[language].RELATIONS, Counter[str]()
    for i, referent in passage.referents.items():
        votes[referent] += {"f": 1, "m": -1}.get(pronouns(language).get(tokens[i].lower, (3, ""))[1], 0)
    for token in tokens:
        if token.tag not in ("NN", "NNP", "NE") or token.dep in ("compound", "pnc") or token.has("Number=Plur"):
            continue
        referent = passage.referents.get(token.i)
        person = referent not in (None, NOBODY)
        # LitBank labels every person. Our own labels lack the predicates and some names, so those are left out.
        if not person and passage.others is None and (language == "en" or token.tag == "NE" or person_noun(token.text)):
            continue
        yield "person", token, person
        if person and votes[referent]:
            yield "female", token, votes[referent] > 0
        if token.dep in relations.subjects | relations.objects:
            yield "agent" if token.dep in relations.subjects else "patient", tokens[token.head], person
