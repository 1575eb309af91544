package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.belay.outside.ModuleUser;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What can happen only once in a JVM: the loading of the native library. */
class LoadingTest {
  @TempDir Path folder;

  @Test
  void anUnusableTempFolderGivesTheSameAdviceOnEveryTry() throws Exception {
    Path notAFolder = Files.createFile(folder.resolve("file"));
    ChildJvm child = ChildJvm.run(folder, List.of(), LoadsTwice.class, notAFolder.toString());
    assertThat(child.exitStatus()).as(child.output()).isZero();
    assertThat(child.output().lines())
        .hasSize(2)
        .allSatisfy(line -> assertThat(line).contains("UnavailableException", notAFolder.toString(), "-Dbelay.tmpdir"));
  }

  @Test
  void followingThatAdviceWorksAndCleansUp() throws Exception {
    Path notAFolder = Files.createFile(folder.resolve("file"));
    Path usable = Files.createDirectory(folder.resolve("a folder"));
    for (int start = 0; start < 2; start++) {
      assertThat(ChildJvm.run(folder, List.of("-Dbelay.tmpdir=" + usable), LoadsTwice.class, notAFolder.toString()))
          .isEqualTo(new ChildJvm(0, "cpu\ncpu\n"));
    }
    assertLeftOver(usable, 1);
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aTempFolderThatIsMountedNoexecIsNamedWithTheSettingToChange() throws Exception {
    Path noexec = Files.createDirectory(folder.resolve("mounted"));
    ChildJvm probe = withNoexecMount(noexec, List.of("true"));
    assumeTrue(probe.exitStatus() == 0, () -> "this user cannot have a mount namespace: " + probe.output());
    assertThat(withNoexecMount(noexec, ChildJvm.command(List.of(), LoadsTwice.class, noexec.toString())).output())
        .contains("UnavailableException", noexec.toString(), "-Dbelay.tmpdir", "noexec");
  }

  @Test
  void eightJvmsStartAtOnceWithOneTempFolderAndOneColdCache() throws Exception {
    Path temp = Files.createDirectory(folder.resolve("temp"));
    Map<String, String> cache = Map.of("BELAY_CACHE_DIR", folder.resolve("cache").toString());
    List<String> options = new ArrayList<>(ChildJvm.COMPILES);
    options.add("-Djava.io.tmpdir=" + temp);
    Callable<ChildJvm> start = () -> ChildJvm.run(folder, cache, options, ToolkitTest.Compiles.class);
    ExecutorService pool = Executors.newCachedThreadPool();
    try {
      for (Future<ChildJvm> child : pool.invokeAll(Collections.nCopies(8, start))) {
        assertThat(child.get()).isEqualTo(new ChildJvm(0, "k(float* v)\n"));
      }
    } finally {
      pool.shutdownNow();
    }
    assertLeftOver(temp, 8);
  }

  @Test
  void asANamedModuleWithNativeAccessItGivesNoWarning() throws Exception {
    assertThat(runOnModulePath("--enable-native-access=dev.belay")).isEqualTo(new ChildJvm(0, "dev.belay: 9.0\n"));
  }

  @Test
  void withoutNativeAccessTheJvmsWarningNamesTheModule() throws Exception {
    assumeTrue(Runtime.version().feature() >= 24, "Java restricts JNI from version 24 on");
    assertThat(runOnModulePath("--illegal-native-access=warn").output())
        .contains("WARNING", "--enable-native-access=dev.belay", "dev.belay: 9.0");
  }

  @Test
  void whereNativeAccessIsDeniedTheFlagIsNamed() throws Exception {
    assumeTrue(Runtime.version().feature() >= 24, "Java restricts JNI from version 24 on");
    assertThat(runOnModulePath("--illegal-native-access=deny").output())
        .contains("UnavailableException", "--enable-native-access=dev.belay");
  }

  @Test
  void anotherPlatformIsNamed() throws Exception {
    ChildJvm child = ChildJvm.run(folder, List.of("-Dos.arch=riscv64"), LoadsTwice.class, folder.toString());
    assertThat(child.output()).contains("UnavailableException", "-riscv64", "linux-x86_64");
  }

  @ParameterizedTest
  @CsvSource({"matches, 1", "shape, 7", "mlp, 6"})
  void whatNeedsNoDeviceLoadsTheLibraryByItself(String first, String result) throws Exception {
    assertThat(ChildJvm.run(folder, List.of(), StartsWithNoDevice.class, first))
        .isEqualTo(new ChildJvm(0, result + "\n"));
  }

  @Test
  void withNoGpuVisibleTheListSaysWhyAndTheBestDeviceIsTheCpu() throws Exception {
    assertThat(ChildJvm.run(folder, Map.of("CUDA_VISIBLE_DEVICES", ""), List.of(), OpensTheGpu.class))
        .isEqualTo(new ChildJvm(0, "usable: false\nrefused with the reason: true\nbest: cpu\n"));
  }

  /** Only Windows keeps copies of the library, one for each JVM, until the next start. */
  private static void assertLeftOver(Path temp, int lastJvms) {
    assertThat(temp.toFile().list())
        .hasSizeLessThanOrEqualTo(OS.WINDOWS.isCurrentOs() ? lastJvms : 0)
        .allMatch(name -> name.endsWith(".spent"));
  }

  private ChildJvm runOnModulePath(String option) throws Exception {
    return ChildJvm.start(
        folder,
        Map.of(),
        List.of(
            ChildJvm.JAVA,
            "-Xcheck:jni",
            option,
            "--module-path=" + ChildJvm.locationOf(Device.class),
            "--add-modules=dev.belay",
            "--class-path=" + ChildJvm.locationOf(ModuleUser.class),
            ModuleUser.class.getName()));
  }

  /** The mount is in a namespace of the command's own, and goes with it. */
  private ChildJvm withNoexecMount(Path mountPoint, List<String> command) throws Exception {
    List<String> whole = new ArrayList<>(List.of("env", "unshare", "--map-root-user", "--mount", "sh", "-c"));
    whole.addAll(List.of("mount -t tmpfs -o noexec tmpfs \"$0\" && exec \"$@\"", mountPoint.toString()));
    whole.addAll(command);
    return ChildJvm.start(folder, Map.of(), whole);
  }

  static final class LoadsTwice {
    public static void main(String[] arguments) {
      // Not on the command line, where newer JVMs print a warning of their own about it.
      System.setProperty("java.io.tmpdir", arguments[0]);
      for (int attempt = 0; attempt < 2; attempt++) {
        try {
          System.out.println(Device.cpu().id());
        } catch (UnavailableException e) {
          System.out.println(e);
        }
      }
    }
  }

  static final class StartsWithNoDevice {
    public static void main(String[] arguments) {
      System.out.println(
          switch (arguments[0]) {
            case "matches" -> Match.oneToOne(List.of(new Match(0, 0, 1), new Match(0, 1, 1))).size();
            case "shape" -> new NetworkShape(Cell.SUMMED_GATE, 1, 1, 1).weightCount();
            default -> Mlp.withInputs(2).layer(3, Activation.relu()).weightCount();
          });
    }
  }

  static final class OpensTheGpu {
    public static void main(String[] arguments) {
      Device gpu = Device.all().get(0);
      System.out.println("usable: " + gpu.isUsable());
      try {
        Context.open(gpu).close();
      } catch (UnavailableException e) {
        System.out.println("refused with the reason: " + e.getMessage().contains(gpu.reason().orElseThrow()));
      }
      System.out.println("best: " + Device.best().id());
    }
  }
}
