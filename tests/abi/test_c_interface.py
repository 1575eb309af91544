"""The C interface has only grown since its baselines, and the guard can tell growth from a break."""

import shutil
import tempfile
import unittest
from pathlib import Path

import versions
from c_interface import BASELINE, HEADERS, breaks, describe

ALPHA = "  double alpha;"
BETA = "  double beta; "
OPTIONS_END = "} belay_matmul_options;"
GROWN = (OPTIONS_END, "  uint64_t more;\n" + OPTIONS_END)
WAIT = "belay_stream_wait(belay_stream stream);"

Edit = tuple[str, str]

ADDITIONS: dict[str, list[Edit]] = {
    "a function": [(WAIT, WAIT + " BELAY_API void belay_more(void);")],
    "an enumerator": [("BELAY_F64 = 10", "BELAY_F64 = 10, BELAY_MORE = 11")],
    "a member at the end of a sized struct": [GROWN],
}

# Each with a word that the report must hold.
BREAKS: dict[str, tuple[str, list[Edit]]] = {
    "a renamed function": ("belay_stream_wait", [(WAIT, "belay_stream_finish(belay_stream stream);")]),
    "another parameter": ("belay_stream_wait", [(WAIT, "belay_stream_wait(belay_stream stream, int more);")]),
    "another kind of handle": ("belay_stream_wait", [(WAIT, "belay_stream_wait(belay_context context);")]),
    "a renumbered enumerator": ("BELAY_F64", [("BELAY_F64 = 10", "BELAY_F64 = 9")]),
    "a removed enumerator": ("BELAY_U16", [("BELAY_U16 = 4,", "")]),
    "a wider enumeration": ("belay_layout", [("int32_t belay_layout;", "int64_t belay_layout;")]),
    "a member at the end of a plain struct": ("belay_match", [("} belay_match;", "  float more;\n} belay_match;")]),
    "a member inside a sized struct": ("belay_matmul_options", [(ALPHA, "  double more;\n" + ALPHA)]),
    "a member in a sized struct's padding": ("more", [("} belay_device_info;", "  bool more;\n} belay_device_info;")]),
    "a renamed member": ("alpha", [(ALPHA, "  double scale;")]),
    "a retyped member of a struct that also grew": ("alpha", [(ALPHA, "  int64_t alpha;"), GROWN]),
    "swapped members": ("alpha", [(BETA, ""), (ALPHA, BETA + ALPHA)]),
    "a changed callback": ("belay_fill_fn", [("(*belay_fill_fn)(void* user, ", "(*belay_fill_fn)(")]),
}


class CInterfaceTest(unittest.TestCase):
    def test_has_only_grown(self) -> None:
        for baseline in versions.baselines(BASELINE):
            if report := breaks(baseline.read_text(), describe(HEADERS)):
                self.fail(f"this would break programs that were built against {baseline.parent.name}:\n{report}")

    def test_guard_allows_additions(self) -> None:
        present = describe(HEADERS)
        for name, edits in ADDITIONS.items():
            with self.subTest(name):
                self.assertEqual(breaks(present, self.describe_edited(edits)), "")

    def test_guard_names_each_break(self) -> None:
        present = describe(HEADERS)
        for name, (word, edits) in BREAKS.items():
            with self.subTest(name):
                self.assertIn(word, breaks(present, self.describe_edited(edits)))

    def describe_edited(self, edits: list[Edit]) -> str:
        with tempfile.TemporaryDirectory() as folder:
            headers = Path(shutil.copytree(HEADERS, Path(folder, "include")))
            for old, new in edits:
                holders = [header for header in headers.rglob("*.h") if old in header.read_text()]
                self.assertEqual(len(holders), 1, f"one header should hold {old!r}")
                holders[0].write_text(holders[0].read_text().replace(old, new))
            return describe(headers)
