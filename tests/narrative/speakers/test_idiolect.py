import numpy as np

from emplot.language.annotation import parse_text
from emplot.model.story import Speech
from emplot.narrative.speakers.idiolect import find_idiolects
from emplot.narrative.speakers.turns import turns_of
from emplot.narrative.speech.utterances import find_utterances


def test_a_form_of_address_points_to_whoever_uses_it_elsewhere() -> None:
    lines = ['"Come here, papa."', '"Not now, child."'] * 3 + ['"Come home, papa."']
    parse = parse_text("\n\n".join(lines), "en")
    idiolects = find_idiolects(
        parse, turns_of(parse, [Speech(x.start, x.end, "direct") for x in find_utterances(parse)])
    )
    candidates = np.array([[0, 1]] * len(lines), np.int32)
    beliefs = np.array([[1, 0], [0, 1]] * 3 + [[0, 1]], np.float32)

    daughter, father = idiolects["forms of address"].log_ratios(candidates, beliefs)[-1]

    assert daughter > 0 > father, "what is believed of the last turn itself must not count"
