"""What the package tests share: commands that run outside the checkout, with none of its settings."""

import functools
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from collections.abc import Mapping
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
VERSION = ".".join(re.findall(r"#define BELAY_VERSION_\w+ (\d+)", (ROOT / "include/capi/belay/base.h").read_text()))
TOUR_PRODUCT = "product: [[14, 32], [32, 77]]"

JAVA_TOOLS = ("jar", "java", "javac", "mvn")
SETTINGS = ("BELAY_CUDA_PATH", "CUDA_HOME", "LD_LIBRARY_PATH", "DESTDIR")

_scratch = tempfile.TemporaryDirectory(prefix="belay-packages-")


def new_folder(name: str) -> Path:
    return Path(tempfile.mkdtemp(prefix=f"{name}-", dir=_scratch.name))


def environment(**settings: str | Path) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name not in SETTINGS}
    return inherited | {name: str(value) for name, value in settings.items()}


@functools.cache
def _path_without_java() -> str:
    """The path, with Java's tools hidden behind programs that fail."""
    folder = new_folder("path")
    for name in JAVA_TOOLS:
        (folder / name).write_text(f"#!/bin/sh\necho '{name} is not installed' >&2\nexit 127\n")
        (folder / name).chmod(0o755)
    return f"{folder}:{os.environ['PATH']}"


def environment_without_java(**settings: str | Path) -> dict[str, str]:
    return environment(PATH=_path_without_java(), JAVA_HOME="", **settings)


def run(
    *command: str | Path, cwd: Path | None = None, env: Mapping[str, str] | None = None, status: int | None = 0
) -> str:
    """Returns all that the command printed, and fails the test unless it ended with `status`, if one is given."""
    result = subprocess.run(
        command,
        cwd=cwd or _scratch.name,
        env=env or environment(),
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    if status not in (None, result.returncode):
        raise AssertionError(f"{' '.join(map(str, command))} ended with {result.returncode}:\n{result.stdout}")
    return result.stdout


def copy_project(name: str) -> Path:
    """Copies one of the example projects out of the checkout, with the C tour as its program."""
    project = Path(shutil.copytree(HERE / name, new_folder(name), dirs_exist_ok=True))
    shutil.copy(ROOT / "samples/c/tour.c", project)
    return project


@functools.cache
def c_installation() -> tuple[Path, Path]:
    """Installs the C library once, with no Java on the path. Returns its prefix and the folder of its packages."""
    prefix, packages = new_folder("a prefix"), new_folder("packages")
    env = environment_without_java(BELAY_CUDA_PATH=os.environ["BELAY_CUDA_PATH"])
    run(ROOT / "scripts/install", "--c-only", "--prefix", prefix, "--packages", packages, env=env)
    return prefix, packages


def library_folder(prefix: Path) -> Path:
    [library] = prefix.rglob("libbelay.so.1")
    return library.parent


class PackageTest(unittest.TestCase):
    def assert_needs_only_glibc(self, library: Path) -> None:
        run("cmake", f"-DLIBRARY={library}", "-DREADELF=readelf", "-P", ROOT / "tests/abi/check_dependencies.cmake")
