"""Words for a command that is printed to be copied."""

import shlex
from pathlib import Path

# What a POSIX shell or PowerShell acts on inside double quotation marks.
_LIVE = frozenset('$`\\"!“”„')


def shell_word(word: str | Path) -> str:
    """One word, of which a shell runs nothing. Double quotation marks are preferred, as cmd.exe knows no others."""
    plain = word if isinstance(word, str) else ("./" if str(word).startswith("-") else "") + word.as_posix()
    quoted = shlex.quote(plain)
    return f'"{plain}"' if quoted != plain and _LIVE.isdisjoint(plain) else quoted
