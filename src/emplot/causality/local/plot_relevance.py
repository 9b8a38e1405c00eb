"""Plot relevance features: whether a worded event tells a step of the plot, or only sounds like one."""

from collections.abc import Sequence

import numpy as np

from emplot.causality.local.acceptability import mean_states
from emplot.causality.local.token_index import TokenIndex
from emplot.causality.local.wording import EventWording
from emplot.language.encoder import WIDTH, Vectors
from emplot.storage.features import Columns, dimension_names

CENTRED_STATE_FEATURES = dimension_names("centred mean token state", WIDTH)


def plot_relevance_features(
    token_index: TokenIndex, wordings: Sequence[EventWording], sentence_features: Columns, form: Columns, probe: Vectors
) -> Columns:
    """The features of each wording: its sentence's salience features, its `form` features and a probe's score."""
    sentences = [token_index.story.parse.tokens[wording.tokens[0]].sentence for wording in wordings]
    own: Columns = {name: np.asarray(values)[sentences] for name, values in sentence_features.items()}
    worded: Columns = {f"worded: {name}": values for name, values in form.items()}
    return own | worded | {"probe": centred_states(token_index, wordings) @ probe}


def centred_states(token_index: TokenIndex, wordings: Sequence[EventWording]) -> Vectors:
    """Each wording's mean token state, less the mean of all. The probe reads these."""
    states = mean_states(token_index, wordings)
    centred: Vectors = states - states.mean(axis=0)
    return centred
