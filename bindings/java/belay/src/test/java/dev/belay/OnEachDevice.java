package dev.belay;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs a class's tests once on the CPU and once on each GPU, each test with a scope of its own. */
@ParameterizedClass(name = "on {0}")
@MethodSource("dev.belay.OnEachDevice#deviceIds")
@Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class OnEachDevice {
  /** One context per device for the whole run, as in a real program: starting a GPU takes longer than most tests. */
  private static final Map<Device, Context> CONTEXTS = new ConcurrentHashMap<>();

  /** Whether the GPU is the fake driver's, as under {@code scripts/test cards}, which leaves out the CPU. */
  private static final boolean IS_GPU_SIMULATED = System.getenv("BELAY_FAKE_CARD") != null;

  @Parameter String deviceId;

  Device device;
  Context context;
  Scope scope;

  /** A host without a GPU still lists an unusable one, so its tests show as skipped. */
  static Stream<String> deviceIds() {
    return Device.all().stream().filter(own -> own.isGpu() || !IS_GPU_SIMULATED).map(Device::id);
  }

  static void assertRefused(Class<? extends RuntimeException> type, ThrowingCallable call, String... messageParts) {
    assertThatThrownBy(call).isExactlyInstanceOf(type).hasMessageContainingAll(messageParts);
  }

  /** For a test of what only hardware does, or of a size that a simulated card would take minutes for. */
  static void assumeRealHardware(String reason) {
    assumeFalse(IS_GPU_SIMULATED, reason);
  }

  @BeforeEach
  void openScope() {
    device = Device.of(deviceId);
    if (!device.isUsable()) {
      String reason = deviceId + " is unusable: " + device.reason().orElseThrow();
      if ("1".equals(System.getenv("BELAY_REQUIRE_GPU"))) {
        fail("BELAY_REQUIRE_GPU is set, but " + reason);
      }
      abort(reason);
    }
    context = CONTEXTS.computeIfAbsent(device, Context::open);
    scope = context.scope();
  }

  /** Whatever a test did or had refused, the context must still work. */
  @AfterEach
  void closeScope() {
    if (scope != null) {
      scope.close();
      context.await();
      context.checkHealth();
    }
  }
}
