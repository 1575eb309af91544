"""A CMake project that fetches Belay's sources and builds them."""

from pathlib import Path

from outside import (
    ROOT,
    TOUR_PRODUCT,
    PackageTest,
    copy_project,
    environment,
    environment_without_java,
    new_folder,
    run,
)

# In any build type but Debug, the vectorised files are compiled with -O3.
UNOPTIMISED = ("-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_CXX_FLAGS_DEBUG=-O0")


class FetchContentTest(PackageTest):
    def test_builds_from_a_git_url_without_a_jdk(self) -> None:
        project, env = copy_project("fetch-content"), environment_without_java()
        url = f"-DBELAY_URL={self.snapshot().as_uri()}"
        run("cmake", "-B", "build", "-G", "Ninja", url, *UNOPTIMISED, cwd=project, env=env)
        run("cmake", "--build", "build", cwd=project, env=env)
        # CMake needs only a JDK's headers, so the proof is that it never looked.
        self.assertNotIn("BELAY_JAVAC", (project / "build/CMakeCache.txt").read_text())
        self.assertIn(TOUR_PRODUCT, run(project / "build/tour", "--device", "cpu"))

    @staticmethod
    def snapshot() -> Path:
        """A repository of the working tree as it is, so that changes are tested before they are committed."""
        repository = new_folder("repository")
        git = ("git", f"--git-dir={repository}", f"--work-tree={ROOT}")
        env = environment(GIT_CONFIG_GLOBAL=repository / "none")
        run("git", "init", "--bare", "--initial-branch=main", repository, env=env)
        run(*git, "add", "--all", cwd=ROOT, env=env)
        run(*git, "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-m", "Snapshot", env=env)
        return repository
