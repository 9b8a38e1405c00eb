import numpy as np
import pytest

import emplot
from emplot.language.annotation import annotate
from emplot.model.story import SpeechKind
from emplot.model.text import LanguageCode
from emplot.narrative.speech import find_speech, tagger
from emplot.narrative.speech.features import token_features
from emplot.storage.networks import UNKNOWN


def found(text: str, language: LanguageCode, kind: SpeechKind) -> list[str]:
    return [text[x.start : x.end] for x in find_speech(*annotate(text, language)) if x.kind == kind]


@pytest.mark.parametrize(
    ("text", "language", "words"),
    [
        ("Der Müller sagte, er habe kein Geld. Dann ging er heim.", "de", "er habe kein Geld."),
        ("Sie fragte ihn, ob er krank sei. Es regnete.", "de", "ob er krank sei."),
        ("The miller said that he had no money. Then he went home.", "en", "that he had no money."),
        ("She asked him whether he was ill. It was raining.", "en", "whether he was ill."),
    ],
)
def test_indirect_speech_is_found_without_its_speech_tag(text: str, language: LanguageCode, words: str) -> None:
    assert found(text, language, "indirect") == [words]


@pytest.mark.parametrize(
    ("text", "language", "words"),
    [
        (
            "Die Sonne ging unter. Er erzählte ihr von seiner Reise. Es regnete.",
            "de",
            "Er erzählte ihr von seiner Reise.",
        ),
        ("The sun went down. He told her about his journey. It rained.", "en", "He told her about his journey."),
    ],
)
def test_reported_speech_only_says_that_someone_spoke(text: str, language: LanguageCode, words: str) -> None:
    assert found(text, language, "reported") == [words]


@pytest.mark.parametrize(
    ("language", "before", "thought"),
    [
        ("de", "Lene stand am Fenster und wartete.", "Warum kam er denn nicht? Hatte er sie etwa vergessen?"),
        ("en", "Anne stood at the window and waited.", "Why did he not come? Had he forgotten her?"),
    ],
)
def test_a_characters_questions_in_the_narration_are_free_indirect(
    language: LanguageCode, before: str, thought: str
) -> None:
    assert found(f"{before} {thought}", language, "free_indirect") == [thought]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Der Alte trat ein. {}, sagte er, {} Dann setzte er sich.", "de"),
        ("The old man came in. {}, he said, {} Then he sat down.", "en"),
    ],
)
def test_direct_speech_needs_no_marks(text: str, language: LanguageCode) -> None:
    speech = {"de": ["Ich bin müde", "gib mir dein Brot!"], "en": ["I am tired", "give me your bread!"]}[language]
    assert found(text.format(*speech), language, "direct") == speech


def test_speech_after_a_dash_leaves_out_its_speech_tag() -> None:
    text = "He knocked twice.\n\n—Who is there? asked his aunt.\n\n—It is only me, he said."
    assert found(text, "en", "direct") == ["—Who is there?", "—It is only me"]


def test_the_rest_of_a_speech_tag_between_two_quotations_is_not_speech() -> None:
    text = '"Come," I said, with decision, "we will go home; you are ill."'
    assert found(text, "en", "direct") == ['"Come,"', '"we will go home; you are ill."']


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("I was born in York. My father kept a shop, and I worked there for ten years.", "en"),
        ("Das Haus lag am Fluß. Im Garten standen drei Linden, und der Zaun war grün.", "de"),
        ("", "en"),
        ("?", "de"),
    ],
)
def test_plain_narration_holds_no_speech(text: str, language: LanguageCode) -> None:
    assert find_speech(*annotate(text, language)) == ()


def test_spans_of_one_kind_never_overlap(english_plot: emplot.Plot, german_plot: emplot.Plot) -> None:
    for plot in (english_plot, german_plot):
        assert [x.start for x in plot.speech] == sorted(x.start for x in plot.speech)
        for kind in tagger.LABELS:
            edges = [0, *(edge for x in plot.speech if x.kind == kind for edge in (x.start, x.end)), len(plot.text)]
            assert edges == sorted(edges)


def test_the_size_of_a_batch_does_not_change_the_result(
    german_plot: emplot.Plot, monkeypatch: pytest.MonkeyPatch
) -> None:
    parse, encoding = annotate(german_plot.text, "de")
    network = tagger.load_tagger()
    features = token_features(parse, [], lambda cue: network.vocabulary.get(cue, UNKNOWN))
    at_once = tagger.predict_speech(features, encoding, network)
    monkeypatch.setattr(tagger, "WINDOWS", 2)
    np.testing.assert_allclose(tagger.predict_speech(features, encoding, network), at_once, atol=1e-4)
