package dev.belay.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** It needs none of Spark's classes. An empty cell stands for a variable that is not set. */
class ExecutorContextsTest {
  @ParameterizedTest
  @CsvSource({
    "0, , cuda:0",
    "5, , cuda:5",
    "3, '3', cuda:0",
    "2, '6, 2', cuda:1",
    "0, '1,0', cuda:1",
    "0, '3', cuda:0",
    "1, 'GPU-aa,GPU-bb', cuda:1",
    "MIG-bb, 'MIG-aa,MIG-bb', cuda:1"
  })
  void findsTheGpuAtAnAddress(String address, String visibleDevices, String id) {
    assertThat(ExecutorContexts.deviceId(address, visibleDevices)).isEqualTo(id);
  }

  @ParameterizedTest
  @CsvSource({"GPU-aa, ", "GPU-cc, 'GPU-aa,GPU-bb'", "4, '2,3'", "0, ''", "0, '-1'", "2, '0,-1,2'"})
  void refusesAnAddressThatTheExecutorCannotSee(String address, String visibleDevices) {
    assertThatIllegalStateException()
        .isThrownBy(() -> ExecutorContexts.deviceId(address, visibleDevices))
        .withMessageContainingAll("GPU " + address, "CUDA_VISIBLE_DEVICES");
  }

  @ParameterizedTest
  @CsvSource({"16, 1, 1", "16, 4, 13", "16, 16, 16", "5, 2, 4", "0, 1, 1", "0, 4, 4"})
  void tasksAndHelpersTogetherFillTheCores(int executorCores, int taskCores, int threads) {
    assertThat(ExecutorContexts.threads(executorCores, taskCores)).isEqualTo(threads);
  }

  @Test
  void tasksShareOneContext() {
    assertThat(ExecutorContexts.on("cpu", 1)).isSameAs(ExecutorContexts.on("cpu", 1));
  }
}
