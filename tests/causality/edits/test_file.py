import pytest

from emplot.causality.edits.file import read_edits
from emplot.model.errors import InputError


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[[event]]\nfind = "a"\ndrop = true\n\n[[event]]\nfind = "b"', "line 5: an event needs"),
        ('\n[[link]]\ncause = "a"\nefect = "b"', "line 2: .*efect"),
        ("[[event]]\nfind = a", "line 2"),
        ('[[chapter]]\nfind = "a"', "'chapter' is not understood"),
        ('[[scene]]\npassage = "a"', "line 1: a scene needs place, time or gap"),
        ('[[scene]]\nplace = "a"', "line 1: .*passage"),
        ('[[scene]]\npassage = "a"\nplace = "the hut on the hill"', "at most 4 words"),
        ('[[place]]\nname = "a"', "either rename or drop"),
        ('[[relation]]\na = "a"\nb = "b"\nkind = "wife"', "one of parent, employer, sibling, spouse"),
        ('[[relation]]\na = "a"\nb = "b"\nfrom = "c"\ndrop = true', "dropped whole"),
        ('[[warmth]]\na = "a"\nb = "b"\npassage = "c"\nvalue = 5', "from -1 to 1"),
        ('[[warmth]]\na = "a"\nb = "b"\npassage = "c"\nvalue = nan', "from -1 to 1"),
        ('[[order]]\nfind = "a"\nbefore = "b"\nlast = true', "needs one of before, after"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, content, message):
    (tmp_path / "edits.toml").write_text(content)
    with pytest.raises(InputError, match=f"edits.toml.*{message}"):
        read_edits(tmp_path / "edits.toml")
