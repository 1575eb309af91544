"""The Java API has only grown since its baselines, and the guard can tell growth from a break."""

import tempfile
import unittest
from pathlib import Path

import versions
from java_interface import BASELINE, LIBRARY, Api, breaks, describe

OLD = """
    public void removed() {}
    public void hidden() {}
    public int widened() { return 0; }
    public void throwing() {}
    public enum Colour { RED, DROPPED }
    public interface Listener { void heard(); }
    public static class Extended { public void overridden() {} }
"""

GROWN = OLD.replace("DROPPED", "DROPPED, BLUE").replace("heard();", "heard(); default void more() {}")
GROWN += "public void added() {} public static final class Added {}"

BROKEN = """
    void hidden() {}
    public long widened() { return 0; }
    public void throwing() throws java.io.IOException {}
    public enum Colour { RED }
    public interface Listener { void heard(); void demanded(); }
    public static final class Extended { public void overridden() {} }
"""


class JavaInterfaceTest(unittest.TestCase):
    def test_has_only_grown(self) -> None:
        for baseline in versions.baselines(BASELINE):
            if report := breaks(baseline.read_text(), LIBRARY):
                self.fail(f"this would break programs that were built against {baseline.parent.name}:\n{report}")

    def test_guard_allows_additions_and_names_each_break(self) -> None:
        old = describe(self.api_with(OLD))
        self.assertEqual(breaks(old, self.api_with(GROWN)), "")

        report = breaks(old, self.api_with(BROKEN))
        for name in ("removed", "hidden", "widened", "throwing", "DROPPED", "demanded", "Extended"):
            with self.subTest(name):
                self.assertIn(name, report)

    def api_with(self, members: str) -> Api:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        Path(folder.name, "Api.java").write_text(f"package dev.belay; public final class Api {{ {members} }}")
        return Api(Path(folder.name))
