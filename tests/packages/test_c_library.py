"""The installed C library, its archives, and the ways that a C project can reach it."""

import shlex
import shutil
from pathlib import Path

from outside import (
    ROOT,
    TOUR_PRODUCT,
    VERSION,
    PackageTest,
    c_installation,
    copy_project,
    environment_without_java,
    library_folder,
    new_folder,
    run,
)


class InstalledLibraryTest(PackageTest):
    def test_installs_without_a_jdk(self) -> None:
        prefix, _ = c_installation()
        self.assert_is_complete(prefix)

    def test_find_package_serves_c_and_cpp(self) -> None:
        prefix, _ = c_installation()
        project, env = copy_project("find-package"), environment_without_java()
        run("cmake", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=project, env=env)
        run("cmake", "--build", "build", cwd=project, env=env)
        self.assertIn(TOUR_PRODUCT, run(project / "build/tour", "--device", "cpu"))
        self.assertEqual(run(project / "build/version"), f"{VERSION}\n")

    def test_tar_file_works_wherever_it_is_unpacked(self) -> None:
        _, packages = c_installation()
        folder, name = new_folder("tar"), f"belay-{VERSION}-linux-x86_64"
        run("tar", "-xf", packages / f"{name}.tar.gz", cwd=folder)
        self.assert_is_complete(folder / name)

    def test_deb_file_depends_on_glibc_alone(self) -> None:
        if not shutil.which("dpkg"):
            self.skipTest("there is no dpkg")
        _, packages = c_installation()
        folder, package = new_folder("deb"), packages / f"belay_{VERSION}_amd64.deb"
        self.assertRegex(run("dpkg-deb", "--field", package, "Depends"), r"^libc6 \(>= [\d.]+\)\n$")
        run("dpkg-deb", "--extract", package, folder)
        self.assert_is_complete(folder / "usr")

    def test_install_refuses_a_bad_prefix_before_it_builds(self) -> None:
        file = new_folder("bad") / "file"
        file.touch()
        message = run(ROOT / "scripts/install", "--prefix", file / "prefix", status=1)
        self.assertEqual(message, f"belay: cannot write to {file}/prefix; choose another folder with --prefix\n")

    def assert_is_complete(self, prefix: Path) -> None:
        """It has its notices and headers, and a program that is built with pkg-config's flags runs."""
        for name in ("LICENSE", "NOTICE"):
            self.assertEqual((prefix / "share/doc/belay" / name).read_text(), (ROOT / name).read_text())
        # Any other header there could hide one of the host's.
        self.assertCountEqual((file.name for file in (prefix / "include").iterdir()), ("belay", "belay.h", "belay.hpp"))
        strings = "belay/strings.cuh"
        self.assertEqual((prefix / "include" / strings).read_text(), (ROOT / "include/device" / strings).read_text())

        libraries, tour = library_folder(prefix), new_folder("pkg-config") / "tour"
        self.assert_needs_only_glibc(libraries / "libbelay.so.1")

        env = environment_without_java(PKG_CONFIG_LIBDIR=libraries / "pkgconfig", LD_LIBRARY_PATH=libraries)
        flags = shlex.split(run("pkg-config", "--cflags", "--libs", f"belay = {VERSION}", env=env))
        run("cc", "-std=c99", ROOT / "samples/c/tour.c", *flags, "-lm", "-o", tour, env=env)
        self.assertIn(TOUR_PRODUCT, run(tour, "--device", "cpu", env=env))
