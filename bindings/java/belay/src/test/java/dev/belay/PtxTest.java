package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class PtxTest extends WithKernels {
  @Test
  void aMangledNameGivesTypes() {
    Kernel scale = module().kernel("scale");
    assertThat(scale).hasToString("maths::scale(float*, float, int)");
    assertThat(scale.signatureOrigin()).isEqualTo(SignatureOrigin.MANGLED_NAME);
    assertRefused(ElementTypeException.class, () -> scope.launch(scale, ONE_THREAD, ints(1), 3f, 0), "float*", "i32");

    DeviceBuffer values = floats(1, 2);
    launch(scale, ONE_THREAD, values, 3f, 1);
    assertThat(values.toFloatArray()).containsExactly(1, 6);
  }

  @Test
  void anExternCNameGivesOnlySizesAndKinds() {
    Kernel scale = module().kernel("scale_first");
    assertThat(scale).hasToString("scale_first(.u64, .f32)");
    assertThat(scale.signatureOrigin()).isEqualTo(SignatureOrigin.SIZES);
    DeviceBuffer values = floats(2);
    assertRefused(IllegalArgumentException.class, () -> scope.launch(scale, ONE_THREAD, values), "scale_first");
    assertRefused(ElementTypeException.class, () -> scope.launch(scale, ONE_THREAD, values, 3), ".f32");
    assertRefused(ElementTypeException.class, () -> scope.launch(scale, ONE_THREAD, values, 3.0), ".f32");

    launch(scale, ONE_THREAD, values, 3f);
    assertThat(values.toFloatArray()).containsExactly(6);
  }

  @Test
  void aFaultNamesTheLineOfThePtx() {
    launch(module().kernel("scale"), ONE_THREAD, floats(1, 2), 3f, 2);
    String place = "maths::scale, line " + lineOf("kernels/scale.ptx", "ld.global") + " of the PTX";
    assertRefused(KernelFaultException.class, scope::await, place, "read of (argument 1)[2]", "2 elements");
  }

  @Test
  void anIntegerThatIsUsedAsAnAddressIsAFault() {
    launch(module().kernel("scale_first"), ONE_THREAD, 0x1234_5678_9A00L, 3f);
    assertRefused(KernelFaultException.class, scope::await, "scale_first", "wild pointer (0x123456789a00)");
  }

  @Test
  void textAndBytesLoadAlike() {
    String ptx = text("kernels/scale.ptx");
    assertThat(scope.compile(ModuleSource.ptx(ptx)).kernels()).hasSize(2);
    assertThat(scope.compile(ModuleSource.compiled(ptx.getBytes(StandardCharsets.UTF_8))).kernels()).hasSize(2);
  }

  @Test
  void ptxThatIsTooNewNamesBothVersions() {
    ModuleSource source = ModuleSource.ptx(text("kernels/scale.ptx").replace(".version 8.0", ".version 19.9"));
    assertRefused(CompileException.class, () -> scope.compile(source), "19.9", "current version is");
  }

  @Test
  void whatIsNoCodeIsRefused() {
    assertRefused(CompileException.class, () -> scope.compile(ModuleSource.ptx("class Kernel {}")), "line 1");
    assertRefused(IllegalArgumentException.class, () -> scope.compile(ModuleSource.compiled(new byte[0])), "empty");
    byte[] noise = {1, 0, 2};
    assertRefused(IllegalArgumentException.class, () -> scope.compile(ModuleSource.compiled(noise)), "not PTX");
  }

  private KernelModule module() {
    return scope.compile(resource("kernels/scale.ptx"));
  }
}
