package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiling, and finding kernels. */
class ModuleTest extends WithKernels {
  private static final String NAMES =
      """
      extern "C" __global__ void plain(int* out) { *out = 1; }
      __global__ void overloaded(int* out) { *out = 2; }
      __global__ void overloaded(int* out, int value) { *out = value; }
      namespace outer::inner { __global__ void nested(int* out) { *out = 4; } }
      template <class T, int N> __global__ void constant(T* out) { *out = N; }
      """;

  @Test
  void kernelsAreListedWithTheCompilersSignatures() {
    assertThat(names().kernels())
        .allSatisfy(kernel -> assertThat(kernel.signatureOrigin()).isEqualTo(SignatureOrigin.COMPILER))
        .allSatisfy(kernel -> assertThat(kernel.checkedAccesses()).isOne())
        .allSatisfy(kernel -> assertThat(kernel.gaps()).isEmpty())
        .extracting(Kernel::signature)
        .containsExactlyInAnyOrder(
            "constant<int, 5>(int* out)",
            "outer::inner::nested(int* out)",
            "overloaded(int* out)",
            "overloaded(int* out, int value)",
            "plain(int* out)");
  }

  @Test
  void eachKindOfKernelIsFoundByItsSourceName() {
    KernelModule module = names();
    assertThat(module.kernel("inner::nested").name()).isEqualTo("outer::inner::nested");
    DeviceBuffer out = scope.buffer(ElementType.I32, 5);
    launch(module.kernel("plain"), ONE_THREAD, out.slice(0, 1));
    launch(module.kernel("overloaded(int*)"), ONE_THREAD, out.slice(1, 1));
    launch(module.kernel("overloaded(int*, int)"), ONE_THREAD, out.slice(2, 1), 3);
    launch(module.kernel("nested"), ONE_THREAD, out.slice(3, 1));
    launch(module.kernel("constant<int,5>"), ONE_THREAD, out.slice(4, 1));
    assertThat(out.toIntArray()).containsExactly(1, 2, 3, 4, 5);
  }

  @Test
  void aMissListsTheKernelsThatExist() {
    KernelModule module = names();
    assertRefused(IllegalArgumentException.class, () -> module.kernel("plane"), "\"plane\"", "plain(int* out)");
    assertRefused(IllegalArgumentException.class, () -> module.kernel("overloaded"), "2 kernels", "int value");
    assertRefused(IllegalArgumentException.class, () -> module.kernel("constant<int, 6>"), "to the instances");
  }

  @Test
  void aMessageKeepsEmojiAndSurvivesANulOrALoneSurrogate() {
    KernelModule module = names();
    assertRefused(IllegalArgumentException.class, () -> module.kernel("é🧗"), "\"é🧗\"", "plain(int* out)");
    assertRefused(IllegalArgumentException.class, () -> module.kernel("plain\0x"), "NUL", "index 5");
    assertRefused(IllegalArgumentException.class, () -> module.kernel("plain\uD83E"), "\"plain?\"", "plain(int* out)");
    assertThatExceptionOfType(CompileException.class)
        .isThrownBy(() -> scope.compile("__global__ void k() { climb(\"🧗\"); }"))
        .satisfies(e -> assertThat(e.sourceLine()).contains("climb(\"🧗\")"));
  }

  @Test
  void javaInCudaSourceIsAnErrorWithItsFileAndLine() {
    String source = "__global__ void first(const char* src, char* out, int j) {\n  *out = src.charAt(j);\n}\n";
    assertThatExceptionOfType(CompileException.class)
        .isThrownBy(() -> scope.compile(ModuleSource.cuda(source).withName("étiquettes.cu")))
        .withMessageContaining("étiquettes.cu, line 2: ")
        .satisfies(
            e -> assertThat(e.file()).isEqualTo("étiquettes.cu"),
            e -> assertThat(e.line()).isEqualTo(2),
            e -> assertThat(e.sourceLine()).isEqualTo("*out = src.charAt(j);"),
            e -> assertThat(e.log()).contains("error", "étiquettes.cu(2)"));
  }

  @Test
  void warningsAreInTheLog() {
    assertThat(scope.compile("__global__ void k() { int forgotten; }").log()).contains("warning", "forgotten");
    assertThat(names().log()).isEmpty();
  }

  @Test
  void infinityAndNanAreConstants() {
    String source =
        """
        #include <math.h>
        constexpr float kLeast = -INFINITY;
        __device__ float unset = NAN;
        __global__ void k(float* out) { out[0] = kLeast; out[1] = unset; out[2] = HUGE_VAL; }""";
    DeviceBuffer out = floats(0, 0, 0);
    launch(scope.compile(source).kernel("k"), ONE_THREAD, out);
    assertThat(out.toFloatArray()).containsExactly(Float.NEGATIVE_INFINITY, Float.NaN, Float.POSITIVE_INFINITY);
  }

  @Test
  void theUsualHeadersWork() {
    KernelModule module =
        scope.compile(
            """
            #include <cuda_fp16.h>
            #include <math.h>
            #include <stdint.h>
            #include <stdio.h>
            __global__ void k(int32_t* out, float x) {
              out[0] = INT16_MAX;
              out[1] = int32_t(__half2float(__float2half(sqrtf(x))));
              out[2] = int32_t(100 * M_PI);
            }
            """);
    DeviceBuffer out = scope.buffer(ElementType.I32, 3);
    launch(module.kernel("k"), ONE_THREAD, out, 81f);
    assertThat(out.toIntArray()).containsExactly(32_767, 9, 314);
  }

  @Test
  void definesOptionsAndEveryKindOfHeaderReachTheCompiler(@TempDir Path own, @TempDir Path other) throws IOException {
    Files.writeString(own.resolve("beside.h"), "typedef short A;");
    Files.writeString(other.resolve("elsewhere.h"), "typedef float B;");
    String code =
        """
        #include "beside.h"
        #include "elsewhere.h"
        #include "memory.h"
        __global__ void k(A a, B b, C c, D d, E e) {}
        """;
    ModuleSource source =
        ModuleSource.file(Files.writeString(own.resolve("k.cu"), code))
            .withIncludeFolder(other)
            .withHeader("memory.h", "typedef double C;")
            .withDefine("D", "bool")
            .withOption("-DE=int");
    assertThat(scope.compile(source).kernel("k")).hasToString("k(short a, float b, double c, bool d, int e)");

    Files.writeString(own.resolve("beside.h"), "typedef long A;");
    assertThat(scope.compile(source).kernel("k").signature()).as("after a header has changed").startsWith("k(long a");
  }

  @Test
  void aMissingFileOrResourceIsNamed(@TempDir Path folder) {
    assertRefused(UncheckedIOException.class, () -> ModuleSource.file(folder.resolve("absent.cu")), "absent.cu");
    assertRefused(UncheckedIOException.class, () -> resource("absent.cu"), "absent.cu");
  }

  @Test
  void deepNestingOnASmallStackGivesAResultOrAnError() throws Exception {
    Runnable compile =
        () -> {
          assertThat(scope.compile(nested(2000)).kernel("k")).hasToString("k(float* v)");
          assertRefused(LimitException.class, () -> scope.compile(nested(100_000)), "nested too deeply");
        };
    FutureTask<Void> task = new FutureTask<>(compile, null);
    new Thread(null, task, "small stack", 256 << 10).start();
    task.get();
  }

  @Test
  void aModuleOfAnotherContextIsRefused() {
    try (Context other = Context.open(Device.cpu());
        Scope theirs = other.scope()) {
      Kernel kernel = names().kernel("plain");
      DeviceBuffer out = theirs.buffer(ElementType.I32, 1);
      assertRefused(WrongContextException.class, () -> theirs.launch(kernel, ONE_THREAD, out), "context");
      assertRefused(WrongContextException.class, () -> scope.launch(kernel, ONE_THREAD, out), "context");
    }
  }

  @Test
  void aClosedModuleIsRefusedAndItsShareLivesOn() {
    KernelModule module = scope.compile(resource("kernels/scale.ptx"));
    KernelModule shared = scope.share(module);
    Kernel kernel = module.kernel("scale_first");
    DeviceBuffer values = floats(2);
    module.close();
    module.close();
    assertRefused(ClosedException.class, module::kernels, "module", "closed");
    assertRefused(ClosedException.class, () -> scope.launch(kernel, ONE_THREAD, values, 3f), "module", "closed");

    launch(shared.kernel("scale_first"), ONE_THREAD, values, 3f);
    assertThat(values.toFloatArray()).containsExactly(6);
  }

  private KernelModule names() {
    return compiledOnce("names", () -> ModuleSource.cuda(NAMES).withInstance("constant<int, 5>"));
  }

  private static String nested(int depth) {
    return "__global__ void k(float* v) { *v = " + "(".repeat(depth) + "1" + ")".repeat(depth) + "; }";
  }
}
