import numpy as np
import pytest

from emplot.model.errors import ModelError
from emplot.storage.features import FeatureTable

TABLE = FeatureTable.from_columns({"words": [3, 5], "spoken": [True, False], "chapter": 1})


def test_rows_and_columns_make_the_same_table():
    rows = FeatureTable.from_rows([{"words": 3, "spoken": 1, "chapter": 1}, {"words": 5, "spoken": 0, "chapter": 1}])

    assert rows.values_for(TABLE.names).tolist() == TABLE.values.tolist() == [[3, 1, 1], [5, 0, 1]]


def test_names_stay_with_their_columns():
    wide = FeatureTable.side_by_side(FeatureTable.from_vectors("verb", np.eye(2)), TABLE.prefixed("cause"))
    long = FeatureTable.concatenate([wide, wide[[1]]])

    assert long.names == ("verb 0", "verb 1", "cause words", "cause spoken", "cause chapter")
    assert long.column("cause words").tolist() == [3, 5, 5]


def test_rows_may_span_two_axes():
    table = FeatureTable.from_columns({"of candidate": [[1, 2], [3, 4]], "of turn": [[7], [8]]})

    assert table[np.array([[False, True], [True, False]])].values.tolist() == [[2, 7], [3, 8]]


def test_every_column_needs_a_name():
    with pytest.raises(ValueError, match="2 names were given for 3 columns"):
        FeatureTable(TABLE.names[:2], TABLE.values)


def test_tables_of_other_features_cannot_be_concatenated():
    with pytest.raises(ModelError):
        FeatureTable.concatenate([TABLE, TABLE.prefixed("cause")])


@pytest.mark.parametrize(
    ("trained_on", "named"),
    [(("tokens", "spoken", "chapter"), "tokens, words"), (("spoken", "words", "chapter"), "their order")],
)
def test_the_error_says_which_features_differ(trained_on, named):
    with pytest.raises(ModelError, match=rf"other features \({named}\)"):
        TABLE.values_for(trained_on)
