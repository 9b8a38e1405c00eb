"""The zip archive of an EPUB, DOCX or ODT file."""

import io
import zipfile
import zlib

from emplot.files import limits
from emplot.model.errors import InputError
from emplot.reading.formats.markup import Element, decode_markup, parse_xml

_BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, OverflowError, NotImplementedError)


class Archive:
    """Reads members by name, within the size limits.

    Only what is read counts, so a book may hold any amount of pictures.
    """

    def __init__(self, data: bytes, source: str) -> None:
        self.source = source
        self._unpacked = self._tags = 0
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _BROKEN:
            raise self.broken() from None
        limits.check_count(len(self._zip.infolist()), limits.MOST_PARTS, "files in one archive", source)
        # Books made on Windows are careless about case and slashes.
        self._members = {info.filename.replace("\\", "/").lower(): info for info in self._zip.infolist()}

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._members

    def names(self) -> list[str]:
        return [info.filename for info in self._members.values() if not info.is_dir()]

    def read(self, name: str) -> bytes:
        """The member's bytes. Raises `InputError` if it is missing, locked, broken or over the limits."""
        if not (info := self._members.get(name.lower())):
            raise self.broken(f"{name[:80]!r} is missing")
        if info.flag_bits & 1:
            raise InputError(f"{self.source}: the archive is locked with a password. Use a copy without one.")
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self.broken("it is packed in an unusual way")  # Other methods unpack without a bound.
        self._unpacked += info.file_size
        limits.check_size(self._unpacked, self.source)
        try:
            with self._zip.open(info) as member:
                data = member.read(info.file_size + 1)
        except _BROKEN:
            raise self.broken() from None
        self._tags += data.count(b"<")
        limits.check_count(self._tags, limits.MOST_TAGS, "tags", self.source)
        return data

    def xml(self, name: str) -> Element:
        """The member, parsed as XML."""
        source = f"{self.source} ({name[:80]!r})"
        return parse_xml(decode_markup(self.read(name), source), source)

    def broken(self, cause: str = "it may be cut short") -> InputError:
        """The error to raise for an archive that cannot be used."""
        return InputError(f"{self.source}: the archive is broken ({cause}). Download or save it again.")
