import pytest

from emplot.causality.edits.file import read_edits
from emplot.model.errors import InputError


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ('[[event]]\nfind = "a"\ndrop = true\n\n[[event]]\nfind = "b"', "line 5: an event needs"),
        ('\n[[link]]\ncause = "a"\nefect = "b"', "line 2: .*efect"),
        ("[[event]]\nfind = a", "line 2"),
        ('[[scene]]\nfind = "a"', "'scene' is not understood"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, content, complaint):
    (tmp_path / "edits.toml").write_text(content)
    with pytest.raises(InputError, match=f"edits.toml.*{complaint}"):
        read_edits(tmp_path / "edits.toml")
