package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.belay.Profile.Activity;
import dev.belay.Profile.Row;
import dev.belay.outside.Hoarder;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ProfileTest extends OnEachDevice {
  @Test
  void listsCallsLaunchesAndTransfers() {
    Profile profile =
        context.profile(
            () -> {
              Matrix square = scope.matrix(16, 16, new float[256]);
              scope.matmul(square, scope.matmul(square, square)).sliceRows(0, 1).toFloatArray();
            });
    assertThat(profile.rows())
        .extracting(Row::activity, Row::name, Row::count, Row::bytes)
        .contains(
            tuple(Activity.CALL, "matmul", 2L, 0L),
            tuple(Activity.LAUNCH, "matmul", 2L, 0L),
            tuple(Activity.UPLOAD, "matrix_write", 1L, 1024L),
            tuple(Activity.DOWNLOAD, "matrix_read", 1L, 64L));
    assertThat(profile.rows())
        .filteredOn(row -> row.activity() == Activity.LAUNCH)
        .allMatch(row -> row.deviceTime().compareTo(Duration.ZERO) > 0);
    assertThat(profile.toString()).contains("device ms", "1.0 KiB  matrix_write");
    assertThat(profile.trace()).startsWith("{\"traceEvents\"").contains("\"cat\":\"upload\"");
  }

  @Test
  void endsWhenItsWorkThrows() {
    assertRefused(
        IllegalArgumentException.class, () -> context.profile(() -> context.profile(() -> {})), "already being");
    assertThat(context.profile(() -> {}).rows()).isEmpty();
  }

  @Test
  void runningOutOfMemoryNamesTheLinesThatHoldItOnlyOnRequest() {
    ContextOptions small = ContextOptions.defaults().withMemoryLimitBytes(10 << 10);
    assertThat(Hoarder.hoard(device, small)).hasMessageEndingWith("holds 8.0 KiB in 2 matrices");
    assertThat(Hoarder.hoard(device, small.withAllocationSites().withCpuThreads(1)))
        .hasMessageMatching(".*8.0 KiB in 2 matrices from dev.belay.outside.Hoarder.hoard\\(Hoarder.java:\\d+\\)");
  }
}
