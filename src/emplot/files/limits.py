"""Limits on the size of input. Each lies far above any real book: War and Peace has 3.2 million characters."""

from emplot.model.errors import InputError

MOST_CHARACTERS = 20_000_000
MOST_BYTES = 200_000_000  # Of a file, and of all that is unpacked from it.
DEEPEST_NESTING = 1000  # Elements in elements. Real books stay under 30, unless they never close their tags.
MOST_TAGS = 5_000_000  # Enough for a long novel with an element around every word.
MOST_PARTS = 20_000  # Files in an archive, or pages of a PDF.


def check_length(characters: int, source: str) -> None:
    if characters > MOST_CHARACTERS:
        raise InputError(f"{source}: more than {MOST_CHARACTERS:,} characters. Split it into single books.")


def check_size(size: int, source: str) -> None:
    if size > MOST_BYTES:
        raise InputError(f"{source}: more than {MOST_BYTES // 10**6} MB when unpacked. Split it into single books.")


def check_count(count: int, most: int, kind: str, source: str) -> None:
    if count > most:
        raise InputError(f"{source}: more than {most:,} {kind}. Split it into single books.")


def nesting_error(source: str) -> InputError:
    return InputError(f"{source}: its markup is nested more than {DEEPEST_NESTING:,} deep. Save it as plain text.")
