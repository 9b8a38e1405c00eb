"""Quoting for the commands that emplot prints to be copied."""

import shlex
from pathlib import Path

# What a POSIX shell or PowerShell acts on inside double quotation marks.
_SPECIAL_IN_QUOTES = frozenset('$`\\"!“”„')


def shell_word(word: str | Path) -> str:
    """Quote a word or path for the shell. Double quotation marks are preferred, as cmd.exe knows no others."""
    plain = word if isinstance(word, str) else ("./" if str(word).startswith("-") else "") + word.as_posix()
    quoted = shlex.quote(plain)
    return f'"{plain}"' if quoted != plain and _SPECIAL_IN_QUOTES.isdisjoint(plain) else quoted
