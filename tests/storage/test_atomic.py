import errno
import os

import pytest

from emplot import OutputError
from emplot.storage.atomic import write_whole


def test_text_is_utf8_with_its_own_line_ends_in_a_folder_made_for_it(tmp_path):
    write_whole(tmp_path / "new/tale.txt", "Rotkäppchen\r\nlief.\n")
    assert (tmp_path / "new/tale.txt").read_bytes() == b"Rotk\xc3\xa4ppchen\r\nlief.\n"


@pytest.mark.parametrize(
    ("mishap", "raised"),
    [(OSError(errno.ENOSPC, "No space left"), OutputError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_full_disk_or_ctrl_c_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch, files_in, mishap, raised):
    def fail(_):
        raise mishap

    write_whole(tmp_path / "plot.json", "old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        write_whole(tmp_path / "plot.json", "new")
    assert files_in(tmp_path) == {"plot.json": b"old"}


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o664])
def test_a_file_keeps_its_permissions_and_its_draft_is_private(tmp_path, monkeypatch, mode):
    file, drafts = tmp_path / "plot.json", []
    write_whole(file, "old", private=True)
    assert file.stat().st_mode & 0o777 == 0o600
    file.chmod(mode)
    monkeypatch.setattr(os, "fsync", lambda opened: drafts.append(os.fstat(opened).st_mode & 0o777))
    write_whole(file, "new")
    assert (file.stat().st_mode & 0o777, drafts) == (mode, [0o600])


def test_a_folder_in_the_files_place_is_named(tmp_path):
    (tmp_path / "plot.json").mkdir()
    with pytest.raises(OutputError, match=r"plot\.json: cannot be written"):
        write_whole(tmp_path / "plot.json", "new")


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe")
def test_a_pipe_is_written_into_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_whole(tmp_path / "pipe", "through")
        assert reader.read() == b"through"


@pytest.mark.skipif(os.name != "posix", reason="needs a symbolic link")
def test_a_link_is_written_through_and_not_replaced(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "target")
    write_whole(tmp_path / "link", "through")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "target").read_text() == "through"
