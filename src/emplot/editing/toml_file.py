"""Changing single tables of a TOML file, so that every other line, and every comment, stays as the user wrote it.

TOML Kit edits one table at a time. Given the whole file, it would be slow for a large cast, and would move a comment
away from the table below it.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import tomlkit
from tomlkit.items import Table

from emplot.narrative.corrections.checksums import CHECKSUM_LINE

Values = dict[str, Any]

_HEADER = re.compile(r"^(?=[ \t]*\[)", re.MULTILINE)
_TRAILING_COMMENTS = re.compile(r"(?:^[ \t]*(?:#.*)?\n)*\Z", re.MULTILINE)
_STRING_OR_COMMENT = re.compile(r'''"""(?s:\\.|.)*?"""|'{3}(?s:.)*?'{3}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|(#.*)''')


@dataclass(eq=False, slots=True)
class TomlSection:
    """A `[name]` or a `[[name]]`. `lead` holds the comments and blank lines above it."""

    lead: str
    body: str

    @property
    def parsed(self) -> tuple[str, Values, bool]:
        """Its name, its values, and whether it is one of a list."""
        ((name, value),) = tomllib.loads(self.body).items()
        return (name, value[0], True) if isinstance(value, list) else (name, value, False)


class TomlFile:
    """A file of valid TOML, whose tables can be added, changed and removed one by one."""

    def __init__(self, content: str) -> None:
        pieces = list(_pieces(content if content.endswith("\n") or not content else f"{content}\n"))
        self._top, self._sections, lead = "", list[TomlSection](), ""
        for piece in pieces:
            trailing = _TRAILING_COMMENTS.search(_STRING_OR_COMMENT.sub(_masked, piece))
            end = trailing.start() if trailing else len(piece)
            body, following = piece[:end], piece[end:]
            if _HEADER.match(piece):
                self._sections.append(TomlSection(lead, body))
            else:
                self._top = body
            lead = following
        self._end = lead
        self._parsed = {section: section.parsed for section in self._sections}

    def __str__(self) -> str:
        return self._top + "".join(section.lead + section.body for section in self._sections) + self._end

    @property
    def tables(self) -> dict[str, Values]:
        """Each `[name]`."""
        return {name: values for name, values, is_listed in self._parsed.values() if not is_listed}

    def entries(self, name: str) -> list[Values]:
        """Each `[[name]]`."""
        return [values for own, values, is_listed in self._parsed.values() if is_listed and own == name]

    def append(self, name: str, values: Mapping[str, Any], *, listed: bool) -> None:
        """Add a table at the end, but above the line of checksums that must end cast.toml."""
        checksums = CHECKSUM_LINE.search(self._end)
        above, below = (
            (self._end[: checksums.start()], f"\n{self._end[checksums.start() :]}") if checksums else (self._end, "")
        )
        lead = f"{above.rstrip()}\n" if above.strip() else ""
        body = tomlkit.dumps({name: [dict(values)] if listed else dict(values)})
        section = TomlSection(f"{lead}\n" if lead or self._top or self._sections else "", body)
        self._sections.append(section)
        self._parsed[section], self._end = section.parsed, below

    def change(self, name: str, entry: Values | None, edit: Callable[[Table], None]) -> None:
        """Let `edit` change `[name]`, or the last `[[name]]` that equals `entry`."""
        section = self._section(name, entry)
        document = tomlkit.parse(section.body)
        table: Any = document[name]
        edit(table if entry is None else table[0])
        body = f"{document.as_string().rstrip()}\n"
        lost = Counter(_comments(section.body)) - Counter(_comments(body))
        section.body = body + "".join(lost.elements())
        self._parsed[section] = section.parsed

    def remove(self, name: str, entry: Values | None) -> None:
        """Remove `[name]`, or the last `[[name]]` that equals `entry`. Its comments stay."""
        section = self._section(name, entry)
        kept = (f"{section.lead.rstrip()}\n" if section.lead.strip() else "") + "".join(_comments(section.body))
        index = self._sections.index(section)
        del self._sections[index], self._parsed[section]
        if index == len(self._sections):
            self._end = kept + self._end
        else:
            following = self._sections[index]
            following.lead = kept + following.lead if kept or index or self._top else following.lead.lstrip("\n")

    def _section(self, name: str, entry: Values | None) -> TomlSection:
        for section, (own, values, is_listed) in reversed(self._parsed.items()):
            if own == name and (values == entry if is_listed else entry is None):
                return section
        raise KeyError(name)


def _pieces(content: str) -> Iterator[str]:
    """The text before the first header, and from each header to the next. A long string may have a line like one."""
    pending = ""
    for piece in filter(None, _HEADER.split(content)):
        pending += piece
        try:
            tomllib.loads(pending)
        except tomllib.TOMLDecodeError:
            continue
        yield pending
        pending = ""
    tomllib.loads(pending)


def _masked(found: re.Match[str]) -> str:
    return found[1] or "x" * len(found[0])


def _comments(body: str) -> list[str]:
    return [f"{comment}\n" for comment in _STRING_OR_COMMENT.findall(body) if comment]
