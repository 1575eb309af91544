"""The scripts fetch only the parts of CUDA that a machine needs. Small wheels of the test's own stand for NVIDIA's."""

import hashlib
import shutil
import unittest
import zipfile
from pathlib import Path

from outside import ROOT, environment, new_folder, run

PARTS = {
    "cuda": {"include/cuda.h": "#define CUDA_VERSION 13000\n", "include/nvrtc.h": "", "lib/libnvrtc.so.13": ""},
    "cuda-blas": {"lib/libcublas.so.13": ""},
    "cuda-tools": {"bin/ptxas": ""},
}


class DownloadTest(unittest.TestCase):
    def setUp(self) -> None:
        self.root, self.wheels = new_folder("checkout").resolve(), new_folder("wheels")
        self.toolkit = self.root / ".toolchain/cuda"
        shutil.copytree(ROOT / "scripts", self.root / "scripts")
        for part in PARTS:
            self.publish(part, version=1)
        if self.shell("has_nvidia_driver || find_cuda") != f"{self.toolkit}\n":
            self.skipTest("this host has an NVIDIA driver or a CUDA toolkit")

    def test_each_part_comes_at_first_need_and_once(self) -> None:
        self.shell("require_cuda")
        self.assertEqual(self.parts_present(), ["cuda"])

        # With the variable that scripts/setup has had its user export.
        driver = new_folder("driver")
        (driver / "libcuda.so.1").touch()
        self.shell("require_cuda", LD_LIBRARY_PATH=driver, BELAY_CUDA_PATH=self.toolkit)
        self.assertEqual(self.parts_present(), ["cuda", "cuda-blas"])

        self.shell("require_cuda; require_cuda_part cuda-tools")
        self.assertEqual(self.parts_present(), list(PARTS))
        self.assertEqual(self.shell("require_cuda; require_cuda_part cuda-tools", LD_LIBRARY_PATH=driver), "")

        self.publish("cuda", version=2)
        self.shell("require_cuda")
        self.assertEqual(self.parts_present(), ["cuda"])

    def test_the_callers_toolkit_needs_cublas_only_beside_a_driver(self) -> None:
        own = new_folder("toolkit")
        for name, text in PARTS["cuda"].items():
            (own / name).parent.mkdir(exist_ok=True)
            (own / name).write_text(text)
        self.assertEqual(self.shell("require_cuda; require_cuda_part cuda-tools", BELAY_CUDA_PATH=own), "")

        (own / "libcuda.so.1").touch()
        message = self.shell("require_cuda", status=1, BELAY_CUDA_PATH=own, LD_LIBRARY_PATH=own)
        self.assertRegex(message, "is not a CUDA 12 or 13 toolkit .* cuBLAS")
        self.assertFalse(self.toolkit.exists())

    def publish(self, part: str, version: int) -> None:
        name = part.replace("-", "_")
        wheel, information = self.wheels / f"{name}-{version}-py3-none-any.whl", f"{name}-{version}.dist-info"
        with zipfile.ZipFile(wheel, "w") as archive:
            for file, text in PARTS[part].items():
                archive.writestr(f"nvidia/cu13/{file}", text)
            archive.writestr(f"{information}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
            archive.writestr(f"{information}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
            archive.writestr(f"{information}/RECORD", "")
        digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
        (self.root / f"scripts/requirements/{part}.txt").write_text(f"{name}=={version} --hash=sha256:{digest}\n")

    def shell(self, commands: str, status: int = 0, **settings: str | Path) -> str:
        env = environment(PIP_NO_INDEX="1", PIP_FIND_LINKS=self.wheels, **settings)
        return run("bash", "-c", f"source scripts/lib/project.sh; {commands}", cwd=self.root, env=env, status=status)

    def parts_present(self) -> list[str]:
        return [part for part, files in PARTS.items() if all((self.toolkit / file).exists() for file in files)]
