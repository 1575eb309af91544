"""Describes the Java API with SigTest, the JDK's own compatibility checker, and compares classes with a description."""

import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BASELINE = "belay.sig"

RELEASE = "17"
QUICK_START = "-XX:TieredStopAtLevel=1"
PASSED = 95  # SigTest's exit statuses
FAILED = 97


@dataclass(frozen=True)
class Api:
    """A package with those below it, its sources, and the libraries that they need."""

    sources: Path
    package: str = "dev.belay"
    libraries: tuple[str, ...] = ()
    generated: tuple[Path, ...] = ()  # more folders of sources, which the build writes


LIBRARY = Api(ROOT / "bindings/java/belay/src/main/java", generated=(ROOT / "build/natives/java",))


def _jdk(tool: str) -> Path:
    return Path(os.environ["JAVA_HOME"], "bin", tool)


def _sigtest(action: list[str], api: Api, signatures: Path) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as classes:
        class_path = os.pathsep.join([classes, *api.libraries])
        options = [f"-J{QUICK_START}", "--release", RELEASE, "-encoding", "UTF-8", "-proc:none", "-d", classes]
        files = [file for folder in (api.sources, *api.generated) for file in folder.rglob("*.java")]
        subprocess.check_call([_jdk("javac"), *options, "-cp", class_path, *files])
        main = [QUICK_START, "-cp", os.environ["BELAY_SIGTEST"], "com.sun.tdk.signaturetest.Main"]
        subject = ["-Static", "-BootCP", RELEASE, "-Classpath", class_path, "-Package", api.package]
        subject += ["-Exclude", f"{api.package}.internal"]
        return subprocess.run(
            [_jdk("java"), *main, *action, *subject, "-FileName", signatures],
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )


def describe(api: Api) -> str:
    """Returns the signature file of an API."""
    with tempfile.TemporaryDirectory() as folder:
        signatures = Path(folder, "api.sig")
        result = _sigtest(["Setup"], api, signatures)
        if result.returncode != PASSED:
            raise RuntimeError(f"SigTest could not describe {api.sources}:\n{result.stdout}")
        # These lines name private fields and classes, which would change the file when the API has not changed.
        return re.sub(r"(?m)^(hfds|hcls) .*\n", "", signatures.read_text())


def breaks(old: str, api: Api) -> str:
    """Returns SigTest's report of what would stop a program from compiling or linking, or nothing if nothing would."""
    with tempfile.TemporaryDirectory() as folder:
        signatures = Path(folder, "api.sig")
        signatures.write_text(old)
        result = _sigtest(["SignatureTest", "-Backward"], api, signatures)
    if result.returncode not in (PASSED, FAILED):
        raise RuntimeError(f"SigTest could not check {api.sources}:\n{result.stdout}")
    # It logs its arguments, and a long class path would bury the report.
    return re.sub(r"(?m)^.* parseParameters\n.*\n", "", result.stdout) if result.returncode == FAILED else ""
