package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hosts that lack NVIDIA's libraries, or keep them in odd places. A child is told of one folder and no other. */
class ToolkitTest {
  private static final String NVRTC = "libnvrtc\\.so\\.\\d+|libnvrtc-builtins\\.so\\.\\d+\\.\\d+";

  @TempDir Path folder;
  private Path libraries;

  @BeforeEach
  void makeFolder() throws IOException {
    libraries = Files.createDirectory(folder.resolve("private libraries")).toRealPath();
  }

  @Test
  void withNoDriverEveryClassLoadsAndTheListSaysWhatToInstall() throws Exception {
    Device.all();
    assumeFalse(Files.readString(Path.of("/proc/self/maps")).contains("/libcuda.so"), "a driver cannot be hidden");
    assertThat(run(ListsDevices.class, classNames())).contains("usable: false", "libcuda.so.1", "driver", "best: cpu");
  }

  @Test
  void withNoNvrtcEveryClassLoadsAndTheListGivesTheCommandThatFetchesIt() throws Exception {
    assumeNoToolkitIsInstalled();
    addFakeDriver();
    assertThat(run(ListsDevices.class, classNames()))
        .contains("usable: false", "libnvrtc.so.13", "pip install", "BELAY_CUDA_PATH", "best: cpu");
  }

  @Test
  void withNoCublasLikewise() throws Exception {
    assumeNoToolkitIsInstalled();
    addFakeDriver();
    copyLibraries(Toolkit.libraryFolder(), NVRTC);
    assertThat(run(ListsDevices.class, classNames()))
        .contains("usable: false", "libcublas.so.1", "pip install", "BELAY_CUDA_PATH", "best: cpu");
  }

  @Test
  void compilingWithNoNvrtcGivesTheSameAdvice() throws Exception {
    assumeNoToolkitIsInstalled();
    assertThat(run(Compiles.class)).contains("UnavailableException", "libnvrtc.so.1", "pip install", "BELAY_CUDA_PATH");
  }

  @Test
  void nvrtcInAPrivateFolderFindsItsBuiltins() throws Exception {
    copyLibraries(Toolkit.libraryFolder(), NVRTC + "|libnvJitLink\\.so\\.\\d+");
    assertThat(run(Compiles.class, "libnvrtc-builtins"))
        .startsWith("k(float* v)\n")
        .contains(libraries + "/libnvrtc-builtins");
  }

  private String run(Class<?> main, String... arguments) throws Exception {
    Map<String, String> environment =
        Map.of(
            "BELAY_CUDA_PATH", libraries.toString(),
            "BELAY_CACHE_DIR", folder.resolve("cache").toString(),
            "XDG_DATA_HOME", folder.toString(),
            "CUDA_HOME", "",
            "LD_LIBRARY_PATH", "");
    ChildJvm child = ChildJvm.run(folder, environment, ChildJvm.COMPILES, main, arguments);
    assertThat(child.exitStatus()).as(child.output()).isZero();
    return child.output();
  }

  private void assumeNoToolkitIsInstalled() throws Exception {
    assumeFalse(run(Compiles.class).startsWith("k("), "this host has a toolkit of its own, which cannot be hidden");
  }

  /** The native tests' stand-in, from the build folder or bundle that the library is in. */
  private void addFakeDriver() throws IOException {
    for (Path root = ChildJvm.locationOf(Device.class); root != null; root = root.getParent()) {
      for (Path fake : List.of(root.resolve("lib/fake-cuda"), root.resolve("build/lib/fake-cuda"))) {
        if (Files.exists(fake.resolve("libcuda.so.1"))) {
          copyLibraries(fake, "libcuda\\.so\\.1|libbelay_fake_gpu\\.so");
          return;
        }
      }
    }
    abort("the native tests' fake driver has not been built");
  }

  private void copyLibraries(Path from, String namePattern) throws IOException {
    try (Stream<Path> files = Files.list(from)) {
      for (Path file : files.filter(each -> each.getFileName().toString().matches(namePattern)).toList()) {
        Files.copy(file, libraries.resolve(file.getFileName()));
      }
    }
  }

  private static String[] classNames() throws IOException {
    ModuleFinder finder = ModuleFinder.of(ChildJvm.locationOf(Device.class));
    try (ModuleReader reader = finder.find("dev.belay").orElseThrow().open()) {
      String[] names =
          reader
              .list()
              .filter(name -> name.matches("dev/.*\\.class"))
              .map(name -> name.replace(".class", "").replace('/', '.'))
              .toArray(String[]::new);
      assertThat(names).contains("dev.belay.Scope");
      return names;
    }
  }

  /** First initialises the named classes. */
  static final class ListsDevices {
    public static void main(String[] arguments) throws ClassNotFoundException {
      for (String name : arguments) {
        Class.forName(name);
      }
      Device gpu = Device.all().get(0);
      System.out.println("usable: " + gpu.isUsable() + ", since " + gpu.reason().orElse(""));
      System.out.println("best: " + Device.best().id());
    }
  }

  /** Then prints where the named libraries were loaded from. */
  static final class Compiles {
    static final String SOURCE = "__global__ void k(float* v) { *v = sinf(*v); }";

    public static void main(String[] arguments) throws IOException {
      try (Context context = Context.open(Device.cpu());
          Scope scope = context.scope()) {
        System.out.println(scope.compile(SOURCE).kernel("k"));
      } catch (UnavailableException e) {
        System.out.println(e);
      }
      for (String library : arguments) {
        Files.readAllLines(Path.of("/proc/self/maps")).stream()
            .filter(line -> line.contains(library))
            .forEach(System.out::println);
      }
    }
  }
}
