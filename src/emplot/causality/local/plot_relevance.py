"""What tells whether a worded event plainly tells a step of the plot, or only sounds like one."""

from collections.abc import Sequence

import numpy as np

from emplot.causality.local.acceptability import mean_states
from emplot.causality.local.token_index import TokenIndex
from emplot.causality.local.wording import EventWording
from emplot.language.encoder import WIDTH, Vectors
from emplot.storage.features import Columns, dimension_names

CENTRED_STATE_FEATURES = dimension_names("centred mean token state", WIDTH)


def weight_columns(
    voices: TokenIndex, wordings: Sequence[EventWording], signs: Columns, form: Columns, probe: Vectors
) -> Columns:
    """`signs` are the salience columns of all sentences, and `form` the wordings' `form_columns`.

    `probe` guesses the weight from `centred_states`.
    """
    sentences = [voices.story.parse.tokens[wording.tokens[0]].sentence for wording in wordings]
    own: Columns = {name: np.asarray(values)[sentences] for name, values in signs.items()}
    worded: Columns = {f"worded: {name}": values for name, values in form.items()}
    return own | worded | {"probe": centred_states(voices, wordings) @ probe}


def centred_states(voices: TokenIndex, wordings: Sequence[EventWording]) -> Vectors:
    states = mean_states(voices, wordings)
    centred: Vectors = states - states.mean(axis=0)
    return centred
