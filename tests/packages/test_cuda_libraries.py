"""A host that has only a driver gets the rest of CUDA with the command that the error names."""

import re
import shutil

from outside import HERE, ROOT, PackageTest, c_installation, environment, library_folder, new_folder, run


class OnlyADriverTest(PackageTest):
    def test_the_command_in_the_error_is_enough(self) -> None:
        prefix, _ = c_installation()
        libraries, host = library_folder(prefix), new_folder("host")
        for name in ("libcuda.so.1", "libbelay_fake_gpu.so"):
            shutil.copy(ROOT / "build/lib/fake-cuda" / name, host)
        probe, data = host / "probe", host / "someone's data"
        run("cc", HERE / "probe.c", f"-I{prefix}/include", f"-L{libraries}", "-lbelay", "-o", probe)
        env = environment(LD_LIBRARY_PATH=f"{libraries}:{host}", XDG_DATA_HOME=data, BELAY_CACHE_DIR=host / "cache")

        error = run(probe, env=env, status=None)
        if not error:
            self.skipTest("this host has a CUDA toolkit")
        self.assertRegex(error, r"lib(nvrtc|cublas)\.so\.1[23] is not in")
        run("sh", "-c", re.findall("`(.*?)`", error)[0], env=env)

        loaded = run(probe, env=env | {"LD_DEBUG": "files"})
        for library in ("libnvrtc.so", "libnvJitLink.so"):
            self.assertRegex(loaded, f"calling init: {re.escape(str(data))}/.*/{library}")
