"""Runs clang-tidy in parallel over a compilation database, and remembers which translation units were clean.

A unit is checked again only when clang-tidy, its configuration, its flags or a file that it includes has changed.
After a unity build the sources that were compiled together are checked together, in a third of the time.
"""

import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

HEADER_SUFFIXES = {".h", ".hpp"}

# The path-sensitive analyser spends minutes inside these libraries' templates and macros.
TOO_HEAVY_TO_ANALYSE = re.compile(r"/(Eigen|hwy|gtest)/")

# The compiler's warnings are the build's business, and Clang does not know all of GCC's flags.
DROPPED_FLAG = re.compile(r"-W.*|-flto.*|-f(no-)?(fat-lto-objects|gnu-unique)|-fpch-.*|--param=.*|-c|-MM?D")
# Without the precompiled header that -include names, a unit must include what it uses.
DROPPED_WITH_VALUE = {"-o", "-MF", "-MT", "-include"}

FINDING_START = re.compile(r"^(?=\S.*: (?:error|warning): )", re.MULTILINE)

# The check takes every included file for a header, and in a unity unit that is every file.
UNITY_ARTEFACT = re.compile(r"\S*\.cpp:.*\[google-global-names-in-headers")


@dataclass(frozen=True)
class Unit:
    """A source file and one way to compile it."""

    source: Path
    directory: Path
    compiler: str
    flags: tuple[str, ...]
    members: tuple[Path, ...] = ()  # the sources that a unity unit includes


def parse_unit(entry: dict[str, str]) -> Unit:
    words = iter(shlex.split(entry["command"]))
    compiler = next(words)
    flags = []
    for word in words:
        if word in DROPPED_WITH_VALUE:
            next(words)
        elif word != entry["file"] and not DROPPED_FLAG.fullmatch(word):
            flags.append(word)
    directory = Path(entry["directory"])
    return Unit((directory / entry["file"]).resolve(), directory, compiler, tuple(flags))


def unify(unit: Unit) -> Unit:
    """Copies one of CMake's unity files to a name that has the analyser look into the sources that it includes."""
    members = re.findall(r'^#include "(.*)"', unit.source.read_text(encoding="utf-8"), re.MULTILINE)
    source = unit.source.with_name(f"UnifiedSource-{unit.source.name}")
    lines = (f'#include "{member}"  // NOLINT(bugprone-suspicious-include)\n' for member in members)
    source.write_text("".join(lines), encoding="utf-8")
    return replace(unit, source=source, members=tuple(Path(member).resolve() for member in members))


def beside_members(unit: Unit) -> tuple[Path, Path]:
    """Returns a name for a unity unit under which its sources' configuration applies, and an overlay that gives it."""
    name, overlay = unit.members[0].with_name(unit.source.name), unit.source.with_suffix(".overlay")
    file = {"type": "file", "name": str(name), "external-contents": str(unit.source)}
    overlay.write_text(json.dumps({"version": 0, "use-external-names": False, "roots": [file]}), encoding="utf-8")
    return name, overlay


def read_database(build: Path) -> dict[Path, Unit]:
    """Maps each source to one unit: a file that is built once per instruction set is still checked once."""
    entries = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    parsed = (parse_unit(entry) for entry in entries if "cmake_pch" not in entry["file"])
    units = [unify(unit) if unit.source.parent.name == "Unity" else unit for unit in parsed]
    return {source: unit for unit in units for source in unit.members or [unit.source]}


@functools.cache
def inputs(unit: Unit) -> frozenset[Path]:
    """Returns the source and all that it includes, or nothing if it cannot be preprocessed."""
    command = [unit.compiler, *unit.flags, "-M", "-MT", "unit", str(unit.source)]
    result = subprocess.run(command, cwd=unit.directory, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        return frozenset()
    names = re.findall(r"(?:\\ |\S)+", result.stdout.removeprefix("unit:").replace("\\\n", " "))
    return frozenset(resolve(unit.directory / name.replace("\\ ", " ")) for name in names)


@functools.cache
def resolve(path: Path) -> Path:
    return path.resolve()


@functools.cache
def content_hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@functools.cache
def configurations(folder: Path) -> frozenset[Path]:
    return frozenset(file for parent in (folder, *folder.parents) if (file := parent / ".clang-tidy").exists())


class Checker:
    """Checks units, skipping those that are known to be clean."""

    def __init__(self, clang_tidy: str, cache: Path) -> None:
        self._clang_tidy = clang_tidy
        self._version = subprocess.check_output([clang_tidy, "--version"], text=True)
        self._cache = cache
        cache.mkdir(parents=True, exist_ok=True)

    def findings(self, unit: Unit) -> list[str]:
        command = self._command(unit)
        clean_mark = self._cache / self._key(command, inputs(unit))
        if clean_mark.exists():
            return []
        result = subprocess.run(command, cwd=unit.directory, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            findings = [finding for finding in FINDING_START.split(result.stdout) if finding.strip()]
            if not findings:
                return [f"{unit.source}: clang-tidy failed:\n{result.stderr}"]
            if real := [finding for finding in findings if not (unit.members and UNITY_ARTEFACT.match(finding))]:
                return real
        if inputs(unit):
            clean_mark.touch()
        return []

    def _command(self, unit: Unit) -> list[str]:
        options = ["--quiet"]
        if any(TOO_HEAVY_TO_ANALYSE.search(str(path)) for path in inputs(unit)):
            options.append("--checks=-clang-analyzer-*")
        source = unit.source
        if unit.members:
            source, overlay = beside_members(unit)
            options.append(f"--vfsoverlay={overlay}")
        return [self._clang_tidy, *options, str(source), "--", *unit.flags]

    def _key(self, command: Sequence[str], files: frozenset[Path]) -> str:
        # A header's names are checked by the configuration of the header's own folder.
        files = files.union(*(configurations(file.parent) for file in files))
        contents = sorted((str(file), content_hash(file)) for file in files)
        return hashlib.sha256(json.dumps([self._version, command, contents]).encode()).hexdigest()


def select_units(sources: Iterable[Unit], headers: Iterable[Path], everything: Iterable[Unit]) -> list[Unit]:
    """Adds, for each header that none of the sources includes, one unit that does: its own source if it has one."""
    selected = list(sources)
    for header in headers:
        if not any(header in inputs(unit) for unit in selected):
            candidates = sorted(everything, key=lambda unit: unit.source.stem != header.stem)
            includer = next((unit for unit in candidates if header in inputs(unit)), None)
            if includer:
                selected.append(includer)
    return selected


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clang-tidy", required=True, help="the program to run")
    parser.add_argument("--build", required=True, type=Path, help="the folder of compile_commands.json")
    parser.add_argument("--cache", required=True, type=Path, help="the folder in which clean results are noted")
    parser.add_argument("files", nargs="+", type=Path, help="sources and headers")
    arguments = parser.parse_args()

    database = read_database(arguments.build)
    files = [file.resolve() for file in arguments.files]
    headers = [file for file in files if file.suffix in HEADER_SUFFIXES]
    sources = [file for file in files if file.suffix not in HEADER_SUFFIXES]
    built = list(dict.fromkeys(database[source] for source in sources if source in database))

    # A header's finding turns up once for each unit that includes it, so findings are told apart by their first line.
    seen: set[str] = set()

    def report(findings: Iterable[str]) -> None:
        for finding in findings:
            if (first_line := finding.partition("\n")[0]) not in seen:
                seen.add(first_line)
                print(finding.rstrip().replace(f"{Path.cwd()}/", ""), flush=True)

    report(f"{source}: error: no CMake target compiles this file" for source in sources if source not in database)
    checker = Checker(arguments.clang_tidy, arguments.cache)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(inputs, built))  # In parallel now, since the selection asks for them one by one.
        for findings in pool.map(checker.findings, select_units(built, headers, database.values())):
            report(findings)
    return 1 if seen else 0


if __name__ == "__main__":
    sys.exit(main())
