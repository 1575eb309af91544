"""Describes the Java API with SigTest, the JDK's own compatibility checker, and compares classes with a description."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

SOURCES = Path(__file__).resolve().parents[2] / "bindings" / "java" / "belay" / "src" / "main" / "java"
BASELINE = Path(__file__).with_name("baseline") / "belay.sig"

RELEASE = "17"
QUICK_START = "-XX:TieredStopAtLevel=1"
PASSED = 95  # SigTest's exit statuses
FAILED = 97


def _jdk(tool: str) -> Path:
    return Path(os.environ["JAVA_HOME"], "bin", tool)


def _sigtest(action: list[str], sources: Path, signatures: Path) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as classes:
        options = [f"-J{QUICK_START}", "--release", RELEASE, "-encoding", "UTF-8", "-d", classes]
        subprocess.check_call([_jdk("javac"), *options, *sources.rglob("*.java")])
        main = [QUICK_START, "-cp", os.environ["BELAY_SIGTEST"], "com.sun.tdk.signaturetest.Main"]
        subject = ["-Static", "-BootCP", RELEASE, "-Classpath", classes, "-Package", "dev.belay"]
        return subprocess.run(
            [_jdk("java"), *main, *action, *subject, "-FileName", signatures],
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )


def describe(sources: Path) -> str:
    """Returns the signature file of the sources' API."""
    with tempfile.TemporaryDirectory() as folder:
        signatures = Path(folder, "api.sig")
        result = _sigtest(["Setup"], sources, signatures)
        if result.returncode != PASSED:
            raise RuntimeError(f"SigTest could not describe {sources}:\n{result.stdout}")
        # These lines name private fields and classes, which would change the file when the API has not changed.
        return re.sub(r"(?m)^(hfds|hcls) .*\n", "", signatures.read_text())


def breaks(old: str, sources: Path) -> str:
    """Returns SigTest's report of what would stop a program from compiling or linking, or nothing if nothing would."""
    with tempfile.TemporaryDirectory() as folder:
        signatures = Path(folder, "api.sig")
        signatures.write_text(old)
        result = _sigtest(["SignatureTest", "-Backward"], sources, signatures)
    if result.returncode not in (PASSED, FAILED):
        raise RuntimeError(f"SigTest could not check {sources}:\n{result.stdout}")
    return result.stdout if result.returncode == FAILED else ""
