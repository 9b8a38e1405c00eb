from evaluation.datasets.matching import Coverage
from evaluation.datasets.texts import analyse_story
from training.causality.chains import chain_at

TEXT = "Anna sold the boat, and Tom lost his work. Tom left the village."


def test_two_labelled_clauses_of_one_sentence_both_keep_their_event():
    clauses = ["Tom left the village", "Anna sold the boat", "Tom lost his work"]
    spans = [(TEXT.index(clause), TEXT.index(clause) + len(clause)) for clause in clauses]
    chain, event_of = chain_at(analyse_story(TEXT, "en"), spans, Coverage())
    assert len(chain.sentences) == 2
    assert event_of == {0: 1, 1: 0, 2: 0}
