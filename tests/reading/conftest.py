from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from emplot.model.errors import InputError
from emplot.model.text import Text
from emplot.reading.book import read_book


@pytest.fixture
def read(tmp_path: Path) -> Callable[..., Text]:
    """Save the content under a name, and read that file as a book."""

    def saved_and_read(content: str | bytes, name: str = "book.txt", **options: Any) -> Text:
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_book(tmp_path / name, **options)

    return saved_and_read


@pytest.fixture
def refusal(read: Callable[..., Text]) -> Callable[..., str]:
    """What the reader says of a file that it refuses, which is one line with the file's name and an advice."""

    def message(content: str | bytes, name: str = "book.txt", **options: Any) -> str:
        with pytest.raises(InputError) as raised:
            read(content, name, **options)
        said = str(raised.value)
        assert name in said and "\n" not in said and ". " in said and said.endswith(".")
        return said

    return message
