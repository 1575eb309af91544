package dev.belay.soak;

import dev.belay.DeviceBuffer;
import dev.belay.ElementType;
import dev.belay.Grid;
import dev.belay.HostArray;
import dev.belay.Kernel;
import dev.belay.KernelFaultException;
import dev.belay.KernelModule;
import dev.belay.Scope;
import dev.belay.soak.Family.Exercise;
import java.util.Arrays;
import java.util.random.RandomGenerator;

/** Launches of a user's kernel, some of which overrun their buffer and must be the only ones to suffer for it. */
final class KernelFamily {
  private static final String SOURCE =
      """
      __global__ void scale(int* out, const int* in, int factor, int count) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < count) out[i] = in[i] * factor;
      }
      """;

  private static final int MAX_ELEMENTS = 2000;
  private static final int LAUNCHES_PER_OVERRUN = 20;

  /** Loading a module takes as long as hundreds of launches, so most operations share one that is loaded. */
  private static final int SHARES_PER_LOAD = 200;

  private KernelFamily() {}

  /** The family works for as long as the scope is open. */
  static Family in(Scope scope) {
    KernelModule loaded = scope.compile(SOURCE);
    return new Family("kernels", (owner, seed) -> prepare(loaded, owner, seed));
  }

  private static Exercise prepare(KernelModule loaded, Scope owner, RandomGenerator seed) {
    KernelModule module = seed.nextInt(SHARES_PER_LOAD) == 0 ? owner.compile(SOURCE) : owner.share(loaded);
    Kernel scale = module.kernel("scale");
    int[] values = seed.ints(1 + seed.nextInt(MAX_ELEMENTS), -1000, 1000).toArray();
    DeviceBuffer in = owner.buffer(HostArray.of(values));
    return (scope, random) -> {
      int factor = random.nextInt(1000);
      DeviceBuffer out = scope.buffer(ElementType.I32, values.length);
      scope.launch(scale, Grid.covering(values.length), out, in, factor, values.length);
      if (random.nextInt(LAUNCHES_PER_OVERRUN) == 0) {
        // A scope of its own, since a fault goes to whichever thread waits for the stream first.
        try (Scope alone = scope.context().scope()) {
          overrun(alone, scale, in);
        }
      }
      Expect.exactly("the output", out.toIntArray(), Arrays.stream(values).map(value -> value * factor).toArray());
    };
  }

  private static void overrun(Scope scope, Kernel scale, DeviceBuffer in) {
    long count = in.size() + 1;
    scope.launch(scale, Grid.covering(count), scope.buffer(ElementType.I32, count), in, 1, count);
    try {
      scope.await();
    } catch (KernelFaultException e) {
      if (e.getMessage().contains("in[" + in.size() + "]")) {
        return;
      }
      throw e;
    }
    throw new WrongResultException("a read beyond a buffer went unreported");
  }
}
