"""The jar as scripts/install leaves it in a Maven repository."""

import os
import re
import shutil
import zipfile
from pathlib import Path

from outside import ROOT, VERSION, PackageTest, copy_project, environment, new_folder, run

MAX_JAR_BYTES = 10_000_000


def repository_without_belay() -> Path:
    """An empty repository but for links into the user's own, which save fetching Maven's plug-ins again."""
    overlay, own = new_folder("repository"), Path.home() / ".m2/repository"
    for group in own.glob("*"):
        if group.name != "dev":
            (overlay / group.name).symlink_to(group)
    return overlay


class JarTest(PackageTest):
    env: dict[str, str]
    installed: Path
    prefix: Path

    @classmethod
    def setUpClass(cls) -> None:
        repository, prefix = repository_without_belay(), new_folder("prefix")
        cls.env = environment(MAVEN_OPTS=f"{os.environ.get('MAVEN_OPTS', '')} -Dmaven.repo.local={repository}")
        cls.prefix = prefix
        cls.installed = repository / "dev/belay/belay" / VERSION
        toolkit = {"BELAY_CUDA_PATH": os.environ["BELAY_CUDA_PATH"]}
        run(ROOT / "scripts/install", "--prefix", prefix, env=cls.env | toolkit)
        if not (prefix / "include/belay.h").exists():
            raise AssertionError("scripts/install left out the C library")

    def jar(self, classifier: str = "") -> Path:
        return self.installed / f"belay-{VERSION}{classifier}.jar"

    def test_serves_a_modular_maven_project_and_brings_no_dependency(self) -> None:
        project = copy_project("maven")
        goals = ("compile", "dependency:copy-dependencies")
        run("mvn", "--batch-mode", f"-Dbelay.version={VERSION}", *goals, cwd=project, env=self.env)
        self.assertEqual([jar.name for jar in (project / "target/dependency").iterdir()], [self.jar().name])

        java = (Path(os.environ["JAVA_HOME"], "bin/java"), "--enable-native-access=dev.belay")
        output = run(*java, "-p", "target/classes:target/dependency", "-m", "example/example.Main", cwd=project)
        self.assertIn("dev.belay\n[7.0, 10.0, 15.0, 22.0]\n", output)

    def test_comes_with_a_command_that_runs_anywhere_from_a_moved_prefix(self) -> None:
        folder = new_folder("my work")
        belay = shutil.copytree(self.prefix, folder / "moved", symlinks=True) / "bin/belay"
        (folder / "a.csv").write_text("id,name\n1,spinal cord\n2,heart valve\n3,Spinal Cord\n")
        (folder / "b.csv").write_text("id,name\n7,heart valves\n")
        self.assertIn("cpu is healthy", run(belay, "devices", "--device", "cpu", cwd=folder))
        self.assertIn("2\t7\t", run(belay, "align", "a.csv", "b.csv", cwd=folder))
        clusters = dict(re.findall(r"^(\d)\t(\w+)$", run(belay, "dedupe", "a.csv", cwd=folder), re.M))
        self.assertTrue(clusters["1"] == clusters["3"] != clusters["2"], clusters)
        self.assertIn("install Java", run(belay, env=environment(JAVA_HOME=folder), status=1))

    def test_is_small(self) -> None:
        self.assertLess(self.jar().stat().st_size, MAX_JAR_BYTES)

    def test_needs_only_glibc(self) -> None:
        with zipfile.ZipFile(self.jar()) as jar:
            library = jar.extract("dev/belay/natives/linux-x86_64/libbelay_jni.so", new_folder("natives"))
        self.assert_needs_only_glibc(Path(library))

    def test_carries_its_notices(self) -> None:
        with zipfile.ZipFile(self.jar()) as jar:
            for name in ("LICENSE", "NOTICE"):
                self.assertEqual(jar.read(f"META-INF/{name}"), (ROOT / name).read_bytes())

    def test_comes_with_sources_and_javadoc(self) -> None:
        with zipfile.ZipFile(self.jar("-sources")) as sources, zipfile.ZipFile(self.jar("-javadoc")) as javadoc:
            self.assertIn("dev/belay/Context.java", sources.namelist())
            self.assertEqual([name for name in sources.namelist() if name.endswith(".so")], [])
            self.assertIn("dev.belay/dev/belay/Context.html", javadoc.namelist())
