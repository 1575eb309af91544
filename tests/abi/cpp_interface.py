"""Describes the C++ layer as a list of its declarations, from Doxygen's reading of the headers.

The layer is all headers, so what must hold is that programs still compile. A declaration is listed without the names of
its parameters, and a function once for each number of arguments that it takes.
"""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, parse

BASELINE = "belay-cpp.txt"

# Doxygen does not know an inline namespace in a nested name, and programs do not spell it.
SETTINGS = """
FILE_PATTERNS = *.hpp
RECURSIVE = YES
INPUT_FILTER = "sed s/::inline.v1//"
EXTRACT_ALL = YES
GENERATE_XML = YES
GENERATE_HTML = NO
GENERATE_LATEX = NO
QUIET = YES
"""


def _text(element: Element, path: str) -> str:
    found = element.find(path)
    return "" if found is None else " ".join("".join(found.itertext()).split())


def _template(element: Element) -> str:
    parameters = [_text(parameter, "type") for parameter in element.findall("templateparamlist/param")]
    return f"template <{', '.join(parameters)}> " if parameters else ""


def _calls(function: Element, name: str) -> Iterator[str]:
    parameters = function.findall("param")
    required = sum(parameter.find("defval") is None for parameter in parameters)
    prefix = "".join(f"{word} " for word in ("static", "explicit") if function.get(word) == "yes")
    suffix = " const" * (function.get("const") == "yes") + " = delete" * ("delete" in _text(function, "argsstring"))
    for count in range(required, len(parameters) + 1):
        types = ", ".join(_text(parameter, "type") for parameter in parameters[:count])
        yield f"{name}({types}){suffix}: {_template(function)}{prefix}{_text(function, 'type')}".rstrip()


def _declarations(scope: Element) -> Iterator[str]:
    scope_name = _text(scope, "compoundname")
    if scope.get("kind") != "namespace":
        yield f"{_template(scope)}{scope.get('kind')} {scope_name}"
    for base in scope.findall("basecompoundref[@prot='public']"):
        yield f"{scope_name} extends {base.text}"
    fields = 0
    for member in scope.findall("sectiondef/memberdef[@prot='public']"):
        name = f"{scope_name}::{_text(member, 'name')}"
        if member.get("kind") in ("function", "friend"):
            yield from _calls(member, name)
        elif member.get("kind") == "enum":
            yield from (f"{name}::{_text(own, 'name')} {_text(own, 'initializer')}" for own in member.iter("enumvalue"))
        elif member.get("kind") == "variable" and scope.get("kind") != "namespace" and member.get("static") == "no":
            fields += 1  # Braces initialise them in this order.
            yield f"{name}: field {fields}, {_text(member, 'type')}"
        else:
            yield f"{name}: {member.get('kind')} {_text(member, 'type')}"


def describe(headers: Path) -> str:
    lines: set[str] = set()
    with tempfile.TemporaryDirectory() as folder:
        settings = f'{SETTINGS}INPUT = "{headers}"\n'
        subprocess.run(["doxygen", "-"], input=settings, cwd=folder, text=True, check=True)
        for file in Path(folder, "xml").glob("*.xml"):
            for scope in parse(file).findall("compounddef"):
                is_scope = scope.get("kind") in ("namespace", "class", "struct") and scope.get("prot") != "private"
                if is_scope and re.match(r"belay(?!.*::detail)", _text(scope, "compoundname")):
                    lines.update(_declarations(scope))
    return "".join(f"{line}\n" for line in sorted(lines))


def breaks(old: str, new: str) -> str:
    """Returns the declarations that have gone or changed."""
    return "".join(f"{line}\n" for line in sorted(set(old.splitlines()) - set(new.splitlines())))
