package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Cubins and fatbins, which NVIDIA's own tools make here for the device under test. */
class BinaryCodeTest extends WithKernels {
  @TempDir Path folder;
  private String architecture;

  @BeforeEach
  void assemble() throws Exception {
    architecture = device.isGpu() ? device.details().replaceFirst(".*sm_(\\d+).*", "$1") : "90";
    Files.writeString(folder.resolve("scale.ptx"), text("kernels/scale.ptx"));
    Toolkit.run(folder, "ptxas", "-arch=sm_" + architecture, "scale.ptx", "-o", "scale.cubin");
  }

  @Test
  void aCubinCannotBeCheckedAndRunsWithConsent() throws IOException {
    assertRunsOnlyWithConsent(ModuleSource.compiled(Files.readAllBytes(folder.resolve("scale.cubin"))));
  }

  @Test
  void soDoesAFatbinWithoutPtx() throws Exception {
    assertRunsOnlyWithConsent(fatbin(cubinImage()));
  }

  @Test
  void aFatbinWithPtxRunsChecked() throws Exception {
    Kernel scale = scope.compile(fatbin(cubinImage(), "--image3=kind=ptx,sm=75,file=scale.ptx")).kernel("scale");
    assertThat(scale.gaps()).isEmpty();
    assertScales(scale);
    launch(scale, ONE_THREAD, floats(1, 2), 3f, 2);
    assertRefused(KernelFaultException.class, scope::await, "maths::scale", "2 elements");
  }

  private void assertRunsOnlyWithConsent(ModuleSource source) {
    assumeRealHardware("it runs machine code");
    if (!device.isGpu()) {
      Kernel scale = scope.compile(source.unchecked()).kernel("scale");
      assertRefused(
          UnavailableException.class, () -> launch(scale, ONE_THREAD, floats(1), 3f, 0), "machine code", "PTX");
      return;
    }
    assertRefused(
        IllegalArgumentException.class,
        () -> scope.launch(scope.compile(source).kernel("scale"), ONE_THREAD, floats(1), 3f, 0),
        "PTX");
    Kernel scale = scope.compile(source.unchecked()).kernel("scale");
    assertThat(scale).hasToString("maths::scale(float*, float, int)");
    assertRefused(ElementTypeException.class, () -> scope.launch(scale, ONE_THREAD, ints(1), 3f, 0), "i32");
    assertScales(scale);
  }

  private void assertScales(Kernel scale) {
    DeviceBuffer values = floats(1, 2);
    launch(scale, ONE_THREAD, values, 3f, 1);
    assertThat(values.toFloatArray()).containsExactly(1, 6);
  }

  private String cubinImage() {
    return "--image3=kind=elf,sm=" + architecture + ",file=scale.cubin";
  }

  private ModuleSource fatbin(String... images) throws Exception {
    Stream<String> options = Stream.of("--create=scale.fatbin", "-64", "--compress=false");
    Toolkit.run(folder, "fatbinary", Stream.concat(options, Stream.of(images)).toArray(String[]::new));
    return ModuleSource.file(folder.resolve("scale.fatbin"));
  }
}
