"""Whether emplot's dependencies have complete wheels for each system: python .ci/wheels.py [SYSTEM...]

For each system and Python it unpacks the wheels that a user would get, and names every library that one of their
binaries links, but that neither a wheel nor a bare system has. It needs uv and LIEF: `make wheels` installs them.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path

import lief

PROJECT = Path(__file__).parent.parent / "pyproject.toml"
PYTHONS = ("3.11", "3.15")
OLDEST_MACOS = "12.0"
SYSTEMS = {
    "macos-arm64": "aarch64-apple-darwin",
    "windows-x86-64": "x86_64-pc-windows-msvc",
    "linux-x86-64": "x86_64-manylinux_2_28",
    "linux-arm64": "aarch64-manylinux_2_28",
}
BINARY = re.compile(r".*\.(so(\.[\d.]+)?|dylib|pyd|dll)", re.IGNORECASE)
# What even a bare Linux has, and what Windows or its Python brings.
ON_LINUX = re.compile(r"(ld-linux.*|lib(c|m|mvec|dl|rt|pthread|util|resolv|gcc_s|stdc\+\+|z|expat))\.so\.\d+")
ON_WINDOWS = re.compile(
    r"(api-ms-win-.*|python3\d*|vcruntime140(_1)?|ucrtbase|msvcrt|kernel32|ntdll|advapi32|user32|gdi32|shell32"
    r"|ole32|oleaut32|ws2_32|bcrypt|bcryptprimitives|crypt32|secur32|iphlpapi|psapi|pdh|powrprof|userenv|shlwapi"
    r"|cfgmgr32|combase|dbghelp|dnsapi|dwrite|imagehlp|msimg32|version|wintrust)\.dll"
)
# The libraries that docs/install.md tells users to install where they are missing.
DOCUMENTED = re.compile(r"msvcp140\.dll|lib(glib-2\.0|gobject-2\.0|x11|xext|xrender)\.so\.\d")


def unpack(platform: str, python: str, folder: Path) -> bool:
    """Unlike `pip download --platform`, uv also follows what a package requires only on that system."""
    call = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--only-binary", ":all:", "--target", folder]
    call += ["--python-platform", platform, "--python-version", python, "--requirements", PROJECT]
    return subprocess.run(call, env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}).returncode == 0


def missing_on_macos(path: Path, binary: lief.MachO.Binary) -> Iterator[str]:
    """A path outside the system's own folders, such as Homebrew's, is not there on a user's Mac."""
    rpaths = [rpath.path for rpath in binary.rpaths if rpath.path.startswith("@loader_path")]
    for library in binary.libraries:
        if library.command == lief.MachO.LoadCommand.TYPE.ID_DYLIB or library.name.startswith(
            ("/usr/lib/", "/System/")
        ):
            continue
        places = [library.name, *(library.name.replace("@rpath", rpath) for rpath in rpaths)]
        near = [place.replace("@loader_path", str(path.parent)) for place in places if place.startswith("@loader_path")]
        if not any(Path(place).is_file() for place in near):
            yield library.name


def missing(path: Path, shipped: set[str]) -> list[str]:
    """The libraries that the binary links in vain. `shipped` has the file names in its wheel, in lower case."""
    binary = lief.parse(path)
    if isinstance(binary, lief.MachO.Binary):
        return list(missing_on_macos(path, binary))
    if binary is None:
        return [f"(cannot read {path.name})"]
    bare = ON_LINUX if isinstance(binary, lief.ELF.Binary) else ON_WINDOWS
    return [name for name in map(str.lower, binary.libraries) if name not in shipped and not bare.fullmatch(name)]


def is_as_documented(folder: Path) -> bool:
    wheels, gaps, count = list(distributions(path=[str(folder)])), defaultdict(set), 0
    for wheel in wheels:
        binaries = [folder / file for file in wheel.files or () if BINARY.fullmatch(file.name)]
        shipped = {path.name.lower() for path in binaries}
        count += len(binaries)
        for path in binaries:
            for library in missing(path, shipped):
                gaps[library].add(f"{wheel.name} {wheel.version}")
    print(f"  {len(wheels)} wheels with {count} binaries: {'incomplete' if gaps else 'complete'}")
    for library, users in sorted(gaps.items()):
        note = " (documented)" if DOCUMENTED.fullmatch(library) else ""
        print(f"  {library} is linked by {', '.join(sorted(users))}{note}")
    return all(map(DOCUMENTED.fullmatch, gaps))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*", metavar="SYSTEM", help=f"any of {', '.join(SYSTEMS)}; otherwise all")
    systems = parser.parse_args().systems or SYSTEMS
    if unknown := set(systems) - set(SYSTEMS):
        parser.error(f"there is no system {', '.join(sorted(unknown))}")
    lief.logging.disable()
    results = []
    for system in systems:
        for python in PYTHONS:
            print(f"{system}, Python {python}", flush=True)
            with tempfile.TemporaryDirectory() as folder:
                results.append(unpack(SYSTEMS[system], python, Path(folder)) and is_as_documented(Path(folder)))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
