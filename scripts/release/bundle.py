#!/usr/bin/env python3
"""Gives programs or an extension their own copy of every shared library that they need, with its licence.

auditwheel leaves libGL, libX11 and GLib to the system, which a bare one lacks, so both packages use this.
Each copy gets a name of its own. It then never stands in for another package's library in the same process.
"""
import argparse
import hashlib
import os
import re
import shutil
import subprocess
from pathlib import Path

# Every system has these, and its own other libraries need its own versions.
LEFT_TO_THE_SYSTEM = re.compile(r"(ld-linux.*|lib(c|m|mvec|dl|rt|pthread|resolv|util|gcc_s|stdc\+\+))\.so")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout


def libraries_of(binaries: list[Path]) -> dict[str, Path]:
    """All that they need, directly or not, by the name under which it is asked for."""
    listing = output_of("ldd", *binaries)
    if missing := re.findall(r"(\S+) => not found", listing):
        raise SystemExit(f"These libraries are not installed: {', '.join(sorted(set(missing)))}")
    found = re.findall(r"^\s+(\S+) => (\S+)", listing, re.MULTILINE)
    return {name: Path(path).resolve() for name, path in found if not LEFT_TO_THE_SYSTEM.search(name)}


def private_name(name: str, file: Path) -> str:
    return name.replace(".so", f"-{hashlib.sha256(file.read_bytes()).hexdigest()[:8]}.so", 1)


def point_at_copies(binary: Path, folder: Path, names: dict[str, str]) -> None:
    needed = [name for name in output_of("patchelf", "--print-needed", binary).split() if name in names]
    if needed:
        output_of("patchelf", *(word for name in needed for word in ("--replace-needed", name, names[name])), binary)
    output_of("patchelf", "--set-rpath", f"$ORIGIN/{os.path.relpath(folder, binary.parent)}", binary)


def packages_of(files: list[Path]) -> set[str]:
    # A package may list /usr/lib/NAME as /lib/NAME, so the pattern leaves the start open.
    owners = output_of("dpkg-query", "--search", *(f"*{str(file).removeprefix('/usr')}" for file in files))
    return {line.split(":")[0] for line in owners.splitlines() if not line.startswith("diversion")}


def copy_licences(packages: set[str], folder: Path) -> None:
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses", dirs_exist_ok=True)
    for package in packages:
        shutil.copyfile(f"/usr/share/doc/{package}/copyright", folder / f"{package}.txt")
    sources = output_of("dpkg-query", "--show", "--showformat", "${Package}: ${source:Package}=${source:Version}\n",
                        *sorted(packages))
    (folder / "README.txt").write_text(
        "These Debian packages are included, whole or in part. Each has its licence here.\n"
        f"`apt-get source NAME=VERSION` on Debian fetches its source.\n\n{sources}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binaries", type=Path, nargs="+", help="they are changed in place")
    parser.add_argument("--libraries", type=Path, required=True, help="the folder for the copies")
    parser.add_argument("--licences", type=Path, required=True, help="the folder for their licences")
    parser.add_argument("--loaded", type=Path, nargs="*", default=[], help="libraries that are opened by name")
    parser.add_argument("--credit", nargs="*", default=[], help="packages of which headers or data are included")
    options = parser.parse_args()

    loaded = {output_of("patchelf", "--print-soname", file).strip(): file.resolve() for file in options.loaded}
    libraries = libraries_of(options.binaries + options.loaded) | loaded
    names = {name: private_name(name, file) for name, file in libraries.items()}
    options.libraries.mkdir(parents=True, exist_ok=True)
    for name, file in libraries.items():
        copy = options.libraries / (name if name in loaded else names[name])
        shutil.copyfile(file, copy)
        output_of("patchelf", "--set-soname", names[name], copy)
        point_at_copies(copy, options.libraries, names)
    for binary in options.binaries:
        point_at_copies(binary, options.libraries, names)
    copy_licences(packages_of(list(libraries.values())) | set(options.credit), options.licences)


if __name__ == "__main__":
    main()
