from dataclasses import replace

import networkx as nx
import pytest

from emplot.output.network_layout import drawn_characters, positions


def test_a_layout_is_computed_again_only_when_the_shared_scenes_change(purse, monkeypatch, tmp_path):
    monkeypatch.setenv("EMPLOT_HOME", str(tmp_path))
    cast = drawn_characters(purse)
    first = positions(purse, cast)
    longer = replace(purse, scenes=purse.scenes + purse.scenes[1:2] * 9)
    assert positions(longer, cast) != first
    monkeypatch.setattr(nx, "kamada_kawai_layout", lambda *_, **__: pytest.fail("it was laid out again"))
    assert positions(replace(purse, title="Another"), cast) == first
