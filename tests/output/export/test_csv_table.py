from io import StringIO

import pandas
import pytest

import emplot
from emplot.output.tables import TABLES


def read_back(plot, table, **options):
    return pandas.read_csv(StringIO(emplot.export(plot, "csv", table=table)), **options)


@pytest.mark.parametrize("table", TABLES)
def test_a_table_reads_back_as_its_data_frame(world, table):
    def cells(frame):
        return frame.astype(object).where(frame.notna() & (frame != ""), None).to_dict("records")

    pages = dict.fromkeys(("page", "cause_page", "effect_page", "evidence_page"), str)
    assert cells(read_back(world, table, dtype=pages)) == cells(emplot.to_dataframe(world, table)) != []


def test_the_edge_list_is_as_dracors(purse):
    assert emplot.export(purse, "csv", table="edges").splitlines() == [
        "Source,Type,Target,Weight",
        "anna,Undirected,miller,1",
        "anna,Undirected,peter,2",
        "miller,Undirected,peter,2",
    ]


@pytest.mark.parametrize("table", [table for table in TABLES if table != "edges"])
def test_no_cell_is_a_formula_and_no_word_is_lost(hostile, attack, table):
    cells = read_back(hostile, table, dtype=str).stack().dropna()
    assert f"'{attack}" in set(cells)
    assert not cells.str.startswith("=").any()
