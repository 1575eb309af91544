"""The C++ layer has only grown since its baselines, and the guard can tell growth from a break."""

import tempfile
import unittest
from pathlib import Path

import versions
from c_interface import HEADERS
from cpp_interface import BASELINE, breaks, describe

OLD = """
    void removed();
    int retyped(int value);
    void defaulted(int first, int second = 0);
    enum class Colour { kRed = 1, kDropped = 2 };
    struct Options { int earlier; int later; };
    class Thing { public: Thing(int value); int hidden() const; int changing() const; };
    namespace detail { void internal(); }
"""

GROWN = OLD.replace("second = 0", "renamed = 0, int third = 0").replace("later;", "later; int last;")
GROWN = GROWN.replace("internal", "other") + "void added();"

BROKEN = """
    int retyped(double value);
    void defaulted(int first, int second);
    enum class Colour { kRed = 1 };
    struct Options { int later; int earlier; };
    class Thing { int hidden() const; public: explicit Thing(int value); int changing(); };
"""


def describe_code(code):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "belay.hpp").write_text(f"namespace belay::inline v1 {{ {code} }}")
        return describe(Path(folder))


class CppInterfaceTest(unittest.TestCase):
    def test_has_only_grown(self):
        present = describe(HEADERS)
        for baseline in versions.baselines(BASELINE):
            if report := breaks(baseline.read_text(), present):
                self.fail(f"programs that were written for {baseline.parent.name} need these:\n{report}")

    def test_guard_allows_additions_and_names_each_break(self):
        old = describe_code(OLD)
        self.assertEqual(breaks(old, describe_code(GROWN)), "")

        report = breaks(old, describe_code(BROKEN))
        for name in ("removed", "retyped", "defaulted(int)", "kDropped", "earlier", "Thing(int)", "hidden", "changing"):
            with self.subTest(name):
                self.assertIn(name, report)
