import static dev.belay.ElementType.F32;
import static jcuda.driver.JCudaDriver.cuCtxCreate;
import static jcuda.driver.JCudaDriver.cuCtxDestroy;
import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRetain;
import static jcuda.driver.JCudaDriver.cuInit;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemAllocHost;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoDAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static jcuda.driver.JCudaDriver.cuMemsetD32Async;
import static jcuda.driver.JCudaDriver.cuStreamCreate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belay.Context;
import dev.belay.Device;
import dev.belay.Matrix;
import dev.belay.Profile;
import dev.belay.Scope;
import dev.belay.exchange.DeviceMemory;
import dev.belay.exchange.Exchange;
import dev.belay.exchange.Loan;
import jcuda.NativePointerObject;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUstream;
import jcuda.driver.CUstream_flags;
import jcuda.driver.JCudaDriver;

/** Shares memory with the real JCuda, and so needs a GPU. It ends with an exception unless all is well. */
final class WithJCuda {
  /** 256 MiB, so that either side's work is still running when the other's is queued. */
  private static final int SIZE = 8192;

  private static final long COUNT = (long) SIZE * SIZE;
  private static final long BYTES = COUNT * Float.BYTES;

  private final CUdevice device = new CUdevice();
  private final CUcontext primary = new CUcontext();
  private final CUstream stream = new CUstream();
  private final Scope scope;

  private WithJCuda(Scope scope) {
    this.scope = scope;
    JCudaDriver.setExceptionsEnabled(true);
    cuInit(0);
    cuDeviceGet(device, 0);
    cuDevicePrimaryCtxRetain(primary, device);
    cuCtxSetCurrent(primary);
    cuStreamCreate(stream, CUstream_flags.CU_STREAM_NON_BLOCKING);
  }

  public static void main(String[] arguments) {
    try (Context context = Context.open(Device.of("cuda:0"));
        Scope scope = context.scope()) {
      WithJCuda test = new WithJCuda(scope);
      test.borrowedMemoryIsUsedInTurnsWithNoCopy();
      test.lentMemoryIsReadOnTheDefaultStream();
      test.badAddressesAreRefused();
      context.await();
      context.checkHealth();
    }
    System.out.println("passed");
  }

  /** JCuda shows an address only to subclasses. */
  private static long addressOf(NativePointerObject object) {
    return new NativePointerObject(object) {
      long address() {
        return getNativePointer();
      }
    }.address();
  }

  private static CUdeviceptr allocate(long bytes) {
    CUdeviceptr memory = new CUdeviceptr();
    cuMemAlloc(memory, bytes);
    return memory;
  }

  private DeviceMemory onStream(CUdeviceptr memory) {
    return DeviceMemory.at(addressOf(memory), BYTES).withStream(addressOf(stream));
  }

  private void borrowedMemoryIsUsedInTurnsWithNoCopy() {
    CUdeviceptr first = allocate(BYTES);
    CUdeviceptr second = allocate(BYTES);
    Matrix[] both = new Matrix[2];
    Profile profile =
        scope.context().profile(
            () -> {
              both[0] = Exchange.borrow(scope, onStream(first).onRelease(() -> cuMemFree(first)), F32, SIZE, SIZE);
              both[1] = Exchange.borrow(scope, onStream(second), F32, SIZE, SIZE);
              cuMemsetD32Async(first, Float.floatToIntBits(1), COUNT, stream);
              for (int turn = 0; turn < 50; turn++) {
                scope.assign(both[1], both[0].plus(1));
                cuMemcpyDtoDAsync(first, second, BYTES, stream);
              }
            });
    assertThat(profile.rows()).isNotEmpty().allMatch(row -> row.bytes() == 0);
    assertThat(scope.min(both[0]).toDouble()).isEqualTo(51);
    assertThat(scope.max(both[0]).toDouble()).isEqualTo(51);

    DeviceMemory stale = onStream(first);
    both[0].close();
    assertThatThrownBy(() -> Exchange.borrow(scope, stale, F32, 1, 1)).hasMessageContaining("has been freed");
    cuMemFree(second);
    CUdeviceptr atTheSameAddress = allocate(2 * BYTES);
    assertThatThrownBy(() -> scope.sum(both[1])).hasMessageContaining("freed by its owner");
    cuMemFree(atTheSameAddress);
  }

  private void lentMemoryIsReadOnTheDefaultStream() {
    Matrix ones = scope.evaluate(scope.zeros(F32, SIZE, SIZE).plus(1));
    Matrix product = scope.zeros(F32, SIZE, SIZE);
    try (Loan loan = Exchange.lend(scope, product)) {
      scope.matmulInto(product, ones, ones);
      float[] last = new float[1];
      cuMemcpyDtoH(Pointer.to(last), new CUdeviceptr().withByteOffset(loan.address() + BYTES - Float.BYTES), 4);
      assertThat(last).containsExactly(SIZE);
    }
  }

  private void badAddressesAreRefused() {
    assertRefused(allocate(1024), 1 << 20, "the allocation ends 1024 bytes after");

    Pointer pinned = new Pointer();
    cuMemAllocHost(pinned, 1024);
    assertRefused(pinned, 1, "page-locked host memory");

    CUcontext other = new CUcontext();
    cuCtxCreate(other, 0, device);
    assertRefused(allocate(1024), 1, "in place of cuCtxCreate");
    cuCtxDestroy(other);
    cuCtxSetCurrent(primary);
  }

  private void assertRefused(Pointer memory, long count, String cause) {
    DeviceMemory claimed = DeviceMemory.at(addressOf(memory), count * Float.BYTES);
    assertThatThrownBy(() -> Exchange.borrow(scope, claimed, F32, 1, count)).hasMessageContaining(cause);
  }
}
