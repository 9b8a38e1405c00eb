import pytest

from emplot.output.corpus_report.colouring import colouring_of

YEARS = ["1764", "1796", "1798", "1818", "1847", "1872", "1897", "1903", "1907"]


def label_of_last(cells):
    colouring = colouring_of(cells)
    return colouring.entries[colouring.books[-1]].label


@pytest.mark.parametrize(
    "cell", ["c. 1790", "ca.1790", "um 1790", "[1790?]", "1790s", "1790–94", "1790-05-03", "3.5.1790"]
)
def test_an_uncertain_year_has_its_place_on_the_scale(cell):
    assert label_of_last([*YEARS, cell]) == "1764 to 1790"
    assert colouring_of([*YEARS, cell]).note == f"“{cell}” counts as 1790."


@pytest.mark.parametrize(
    ("cell", "label"), [("undated", "no number"), (None, "not given"), ("12,496", "1907 to 12496")]
)
def test_one_odd_cell_leaves_the_others_their_five_ranges(cell, label):
    assert label_of_last([*YEARS, cell]) == label
    assert sum(entry.kind == "range" for entry in colouring_of([*YEARS, cell]).entries) == 5


def test_a_few_numbers_or_many_names_are_groups():
    assert [entry.label for entry in colouring_of(["2", "1", "2"]).entries] == ["2", "1"]
    assert label_of_last([f"author {chr(0x100 + 2 * number)}" for number in range(40)]) == "other"
