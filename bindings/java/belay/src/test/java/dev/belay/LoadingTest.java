package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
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
  void followingThatAdviceWorksAndLeavesNoFile() throws Exception {
    Path notAFolder = Files.createFile(folder.resolve("file"));
    Path usable = Files.createDirectory(folder.resolve("a folder"));
    assertThat(ChildJvm.run(folder, List.of("-Dbelay.tmpdir=" + usable), LoadsTwice.class, notAFolder.toString()))
        .isEqualTo(new ChildJvm(0, "cpu\ncpu\n"));
    assertThat(usable).isEmptyDirectory();
  }

  @Test
  void anotherPlatformIsNamed() throws Exception {
    ChildJvm child = ChildJvm.run(folder, List.of("-Dos.arch=riscv64"), LoadsTwice.class, folder.toString());
    assertThat(child.output()).contains("UnavailableException", "linux-riscv64", "linux-x86_64");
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
