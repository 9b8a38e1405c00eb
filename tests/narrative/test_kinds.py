"""A user's kinds of action."""

import pytest

from emplot.model.errors import InputError
from emplot.narrative.kinds import load_kinds, read_kinds


@pytest.fixture
def file(tmp_path):
    def write(content, encoding="utf-8"):
        (tmp_path / "kinds.txt").write_bytes(content.encode(encoding))
        return tmp_path / "kinds.txt"

    return write


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("# mine\nTravel: ride, set out\n  sail\n", "utf-8"),
        ("[travel]\r\nride\r\nset out\r\nsail\r\n", "utf-16"),
        ('travel = ["ride", "set out", "sail"]', "utf-8"),
        ("Kind;Word\ntravel;ride\n;set out\n\n;sail\n", "utf-8-sig"),
    ],
)
def test_each_way_of_writing_the_list(file, content, encoding):
    assert read_kinds(file(content, encoding)) == {"travel": ["ride", "set out", "sail"]}


def test_words_join_a_kind_of_ours_and_may_have_wildcards(file):
    fight, _, magic = load_kinds("de", file("fight: Fehde\nmagie: *zauber*, bannen jemanden"))
    assert fight.has("Fehde")
    assert fight.has("töten")
    assert magic.has("Verzauberung")
    assert (magic.has("bannen"), magic.personal) == (False, {"bannen"})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("ride, sail", "line 1: these words belong to no kind"),
        ("travel:", '"travel" has no words'),
        ("talk: say", "already the name of a measure"),
        ("<b>: say", "cannot be the name"),
        ("# nothing", "no kinds found"),
    ],
)
def test_a_mistake_is_named(file, content, cause):
    with pytest.raises(InputError, match=f"kinds.txt.*{cause}"):
        read_kinds(file(content))
