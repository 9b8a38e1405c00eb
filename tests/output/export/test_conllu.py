import conllu
import pytest

import emplot


def tokens_of(plot, **options):
    return [token for sentence in conllu.parse(emplot.export(plot, "conllu", **options)) for token in sentence]


def test_a_token_names_its_scene_speaker_character_and_event(purse):
    misc = {token["form"]: token["misc"] for token in tokens_of(purse)}
    assert misc["seen"].items() >= {"Scene": "1", "Speech": "direct", "Speaker": "peter"}.items()
    assert misc["she"].items() >= {"Scene": "0", "Character": "anna", "Event": "e2"}.items()
    assert "Speech" not in misc["knocked"]


@pytest.mark.parametrize("name", ["hostile", "german_plot"])
def test_every_sentence_is_one_tree_that_leads_back_to_the_text(request, name):
    def size(tree):
        return 1 + sum(map(size, tree.children))

    plot = request.getfixturevalue(name)
    sentences = conllu.parse(emplot.export(plot, "conllu"))
    assert "".join(token["form"] for sentence in sentences for token in sentence) == "".join(plot.text.split())
    for sentence in sentences:
        assert [token["head"] for token in sentence].count(0) == 1
        assert size(sentence.to_tree()) == len(sentence)
        for token in sentence:
            start, end = map(int, token["misc"]["TokenRange"].split(":"))
            assert plot.text[start:end] == token["form"]


def test_without_the_text_the_annotation_stays(purse):
    blank = tokens_of(purse, with_text=False)
    assert {token["form"] for token in blank} == {token["lemma"] for token in blank} == {"_"}
    assert [token["misc"] for token in blank] == [token["misc"] for token in tokens_of(purse)]
