"""Describes the C interface for libabigail, and compares two descriptions.

The description is made from the headers alone, through a tiny library with a variable for each function and each
enumerator. The real library's debug information would cost a second build, and would lack the enumerators: no function
names their types. check_exports.cmake ties the headers to the real library.
"""

import re
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

HEADERS = Path(__file__).resolve().parents[2] / "include" / "capi"
BASELINE = "libbelay.abi"

# The bits of abidiff's exit status that mean it could not compare.
ABIDIFF_FAILED = 0b11


def _declarations(headers: Path) -> str:
    return subprocess.check_output(["gcc", "-E", "-P", f"-I{headers}", headers / "belay.h"], text=True)


def functions(headers: Path) -> list[str]:
    return sorted(set(re.findall(r"\b(belay_\w+)\(", _declarations(headers))))


def _enumerators(headers: Path) -> list[str]:
    # Once macros are expanded, only enumerators are in capitals.
    return sorted(set(re.findall(r"\bBELAY_[A-Z0-9_]+\b", _declarations(headers))))


def describe(headers: Path) -> str:
    """Returns the XML that abidw makes of the interface."""
    lines = ["#include <belay.h>"]
    lines += [f"__typeof__({name})* function_{name};" for name in functions(headers)]
    # An enumeration each, since abidiff forgives a new value that another enumerator of the same type has.
    lines += [f"enum enum_{name} {{ value_{name} = {name} }} constant_{name};" for name in _enumerators(headers)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "belay.c").write_text("\n".join(lines) + "\n")
        compiler = ["gcc", "-std=c99", "-g", "-shared", "-fPIC", "-nostdlib", f"-I{headers}"]
        subprocess.check_call([*compiler, "belay.c", "-o", "belay.so"], cwd=folder)
        stable = ["--no-corpus-path", "--no-comp-dir-path", "--no-show-locs", "--type-id-style", "hash"]
        return subprocess.check_output(["abidw", *stable, "belay.so"], cwd=folder, text=True)


def _sized_structs(description: ElementTree.Element) -> dict[str, ElementTree.Element]:
    return {
        struct.attrib["name"]: struct
        for struct in description.iter("class-decl")
        if struct.find("data-member[@layout-offset-in-bits='0']/var-decl[@name='size']") is not None
    }


def _without_growth(old: str, new: str) -> str:
    """Cuts each struct that starts with `size` back to its old length, which is all that an old program uses of it.

    abidiff's own suppression of members at the end would hide other changes to the same struct.
    """
    old_structs = _sized_structs(ElementTree.fromstring(old))
    description = ElementTree.fromstring(new)
    for name, struct in _sized_structs(description).items():
        if name not in old_structs:
            continue
        old_bits = int(old_structs[name].attrib["size-in-bits"])
        for member in struct.findall("data-member"):
            if int(member.attrib["layout-offset-in-bits"]) >= old_bits:
                struct.remove(member)
                struct.set("size-in-bits", str(old_bits))
    return ElementTree.tostring(description, encoding="unicode")


def breaks(old: str, new: str) -> str:
    """Returns abidiff's report of every change but additions, or nothing if there is none."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "old.abi").write_text(old)
        Path(folder, "new.abi").write_text(_without_growth(old, new))
        # What is harmless to a binary, such as a renamed member, still stops a program from compiling.
        command = ["abidiff", "--no-default-suppression", "--no-added-syms", "--harmless", "old.abi", "new.abi"]
        result = subprocess.run(command, cwd=folder, text=True, stdout=subprocess.PIPE, check=False)
    if result.returncode & ABIDIFF_FAILED or result.returncode < 0:
        raise subprocess.CalledProcessError(result.returncode, command)
    return result.stdout if result.returncode else ""
