"""Compiles the code in the manual, and follows its links.

A Java, C or C++ example is the body of a function. Its free variables are declared in a comment just above it, which a
reader does not see:

    <!-- given: Matrix a, int n -->

A Java example also has a `Scope s`, unless it declares one. Its import lines move to the top of the file. One
with a public class is a whole program: it must succeed and print the next block in the language "output".
"""

import argparse
import ast
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE = re.compile(r"^(?:<!-- given: (?P<given>[^\n]*) -->\n)?```(?P<language>\w*)\n(?P<code>.*?)^```$", re.M | re.S)
LINK = re.compile(r"\]\((?!https?:)(?P<path>[^)#]*)(?:#(?P<anchor>[^)]*))?\)")
IMPORT = re.compile(r"^import .*;$", re.M)

# Commands and build files, which the tests of the scripts and the packages run.
NOT_COMPILED = {"sh", "xml", "cmake"}


@dataclass
class Example:
    page: Path
    line: int
    language: str
    given: str
    code: str
    output: str = ""  # what a whole program prints: the next block in the language "output"

    @property
    def main_class(self) -> str | None:
        found = re.search(r"^public class (\w+)", self.code, re.M)
        return found[1] if found else None

    @property
    def name(self) -> str:
        return f"{self.page.stem.replace('-', '_')}_line_{self.line}"


def examples_in(page: Path) -> list[Example]:
    text = page.read_text()
    examples: list[Example] = []
    for found in EXAMPLE.finditer(text):
        line = text.count("\n", 0, found.start("code")) + 1
        if found["language"] == "output":
            examples[-1].output = found["code"]
        else:
            examples.append(Example(page, line, found["language"], found["given"] or "", found["code"]))
    return examples


def broken_links_in(page: Path) -> Iterator[str]:
    for link in LINK.finditer(EXAMPLE.sub("", page.read_text())):
        target = page.parent / link["path"] if link["path"] else page
        if not target.exists() or (link["anchor"] and link["anchor"] not in anchors_in(target)):
            yield f"{page.relative_to(ROOT)}: the link {link[0][1:]} leads nowhere"


def anchors_in(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)$", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def java_source(example: Example) -> str:
    if example.main_class:
        return example.code
    parameters = [example.given] if example.given else []
    if not re.search(r"\bScope s\b", example.code):
        parameters.append("Scope s")
    return "\n".join(
        [
            "import dev.belay.*; import java.nio.file.Path; import java.util.List; import java.util.Map;",
            *IMPORT.findall(example.code),
            f"class {example.name} {{ void run({', '.join(parameters)}) throws Exception {{",
            IMPORT.sub("", example.code),
            "} }",
        ]
    )


def native_source(examples: list[Example], headers: list[str]) -> str:
    includes = [f"#include <{header}>" for header in headers]
    bodies = [f'void {e.name}({e.given or "void"}) {{\n#line {e.line} "{e.page}"\n{e.code}}}' for e in examples]
    return "\n".join(includes + bodies) + "\n"


def compile_all(examples: list[Example], folder: Path, class_path: str) -> Iterator[bool]:
    """Yields whether each compiler succeeded. They print their own errors."""

    def written(name: str, text: str) -> Path:
        (folder / name).write_text(text)
        return folder / name

    def succeeds(*command: str | Path) -> bool:
        return subprocess.run(command, check=False).returncode == 0

    if java := [written(f"{e.main_class or e.name}.java", java_source(e)) for e in examples if e.language == "java"]:
        yield succeeds("javac", "-proc:none", "-d", folder, "-cp", class_path, *java)
    for language, compiler, standard, headers in [
        ("c", "cc", "c99", ["belay.h", "stdio.h"]),
        ("cpp", "c++", "c++20", ["belay.hpp", "vector"]),
    ]:
        if own := [e for e in examples if e.language == language]:
            source = written(f"examples.{language}", native_source(own, headers))
            yield succeeds(compiler, f"-std={standard}", "-fsyntax-only", "-Werror", f"-I{ROOT}/include/capi", source)


def wrong_outputs(examples: list[Example], class_path: str) -> Iterator[str]:
    for example in examples:
        if example.main_class:
            command = ["java", "-cp", class_path, example.main_class]
            printed = subprocess.run(command, capture_output=True, text=True, check=False)
            if printed.returncode != 0 or printed.stdout != example.output:
                yield f"{example.name} exits with {printed.returncode} and prints:\n{printed.stdout}{printed.stderr}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--class-path", required=True)
    parser.add_argument("pages", nargs="+", type=lambda name: Path(name).resolve())
    arguments = parser.parse_args()

    examples = [example for page in arguments.pages for example in examples_in(page)]
    problems = [problem for page in arguments.pages for problem in broken_links_in(page)]
    for example in examples:
        if example.language == "python":
            ast.parse(example.code, example.name)
        elif example.language not in {"java", "c", "cpp", *NOT_COMPILED}:
            problems.append(f"{example.name}: nothing checks code in the language '{example.language}'")
    with tempfile.TemporaryDirectory() as folder:
        results = list(compile_all(examples, Path(folder), arguments.class_path))
        problems += wrong_outputs(examples, os.pathsep.join([folder, arguments.class_path]))
    if not results or not all(results):
        problems.append("an example does not compile" if results else "no example was found")

    print("\n".join(problems) or f"the manual's {len(examples)} examples and its links are sound", file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
