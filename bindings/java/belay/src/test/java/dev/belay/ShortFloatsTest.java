package dev.belay;

import static dev.belay.ElementType.BF16;
import static dev.belay.ElementType.F16;
import static dev.belay.ElementType.F32;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class ShortFloatsTest extends WithKernels {
  @Test
  void theyTravelAsFloatsOrAsTheirBits() {
    Matrix halves = scope.matrix(F16, 1, 3, new float[] {1, 2049, 1e5f});
    assertThat(halves.toFloatArray()).containsExactly(1, 2048, Float.POSITIVE_INFINITY);
    assertThat(halves.toShortArray()).containsExactly(0x3C00, 0x6800, 0x7C00);
    assertThat(halves.toString()).contains("1x3 f16", "2048.0");

    Matrix bfloats = scope.zeros(BF16, 1, 2);
    scope.write(bfloats, HostArray.of(new short[] {0x3F80, 0x4380}));
    assertThat(bfloats.toFloatRows()).isEqualTo(new float[][] {{1, 256}});
    assertRefused(ElementTypeException.class, bfloats::toDoubleArray, "bf16", "f64");
  }

  @Test
  void longArraysAndBuffersAreConvertedInPieces() {
    float[][] rows = new float[300][5001];
    for (int row = 0; row < rows.length; row++) {
      Arrays.fill(rows[row], row);
    }
    Matrix halves = scope.zeros(F16, rows.length, rows[0].length);
    scope.write(halves, HostArray.of(rows));
    FloatBuffer direct = ByteBuffer.allocateDirect((int) halves.size() * Float.BYTES).asFloatBuffer();
    halves.read(HostArray.of(direct));
    scope.write(halves, HostArray.of(direct));
    assertThat(halves.toFloatRows()).isEqualTo(rows);
  }

  @Test
  void aProductIsRoundedOnceOrKeptInF32() {
    Matrix row = scope.matrix(F16, 1, 3, new float[] {32, 32, 1});
    assertThat(scope.matmul(row, row.transpose()).toDouble()).isEqualTo(2048);
    Matrix sum = scope.zeros(F32, 1, 1);
    scope.matmulInto(sum, row, row.transpose());
    assertThat(sum.toDouble()).isEqualTo(2049);
    assertThat(scope.nearestRows(row, row, VectorMetric.DOT, 1).scores().toFloatArray()).containsExactly(2049);
  }

  @Test
  void tf32IsForF32Alone() {
    Matrix column = scope.column(3f, 4f);
    assertThat(scope.matmul(column.transpose(), column, ProductPrecision.TF32).toDouble()).isEqualTo(25);
    MatrixBatch halves = scope.zeros(F16, 1, 1).batch(1);
    assertRefused(
        ElementTypeException.class, () -> scope.matmulInto(halves, halves, halves, 1, 0, ProductPrecision.TF32), "f16");
  }

  @Test
  void eachBindsToItsOwnPointerType() {
    Kernel add = scope.compile(ModuleSource.cuda("""
        #include <cuda_bf16.h>
        #include <cuda_fp16.h>
        __global__ void add(__half* a, const __nv_bfloat16* b) { *a = __half2float(*a) + __bfloat162float(*b); }
        """)).kernel("add");
    Matrix half = scope.constant(F16, 1, 1, 1.5);
    Matrix bfloat = scope.constant(BF16, 1, 1, 2);
    scope.launch(add, ONE_THREAD, half, bfloat);
    assertThat(half.toDouble()).isEqualTo(3.5);
    assertRefused(ElementTypeException.class, () -> scope.launch(add, ONE_THREAD, bfloat, bfloat), "__half", "bf16");
    assertRefused(ElementTypeException.class, () -> scope.launch(add, ONE_THREAD, half, half), "__nv_bfloat16", "f16");
  }
}
