package dev.belay.spark;

import dev.belay.Context;
import dev.belay.ContextOptions;
import dev.belay.Device;
import dev.belay.UnavailableException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The contexts that an executor's tasks share: one for each device in use, open until the process ends. */
final class ExecutorContexts {
  private static final String VISIBLE_DEVICES = "CUDA_VISIBLE_DEVICES";

  private static final Map<Key, Context> CONTEXTS = new ConcurrentHashMap<>();

  /** An executor's tasks agree on the threads; but in local mode one process may serve several applications in turn. */
  private record Key(Device device, int threads) {}

  private ExecutorContexts() {}

  static Context on(String deviceId, int threads) {
    return CONTEXTS.computeIfAbsent(
        new Key(Device.of(deviceId), threads),
        key -> Context.open(key.device(), ContextOptions.defaults().withCpuThreads(key.threads())));
  }

  /** Never falls back to the CPU, where a job that was sized for GPUs would seem to hang. */
  static Context onAssignedGpu(String address, int threads) {
    try {
      return on(deviceId(address, System.getenv(VISIBLE_DEVICES)), threads);
    } catch (UnavailableException e) {
      throw new IllegalStateException(
          "Spark assigned GPU %s to this task, but %s; to do without it, set %s to cpu"
              .formatted(address, e.getMessage(), Settings.DEVICE),
          e);
    }
  }

  /**
   * Returns the device at one of Spark's GPU addresses, which are whatever the cluster's discovery script printed.
   *
   * <p>CUDA numbers only the GPUs in {@code visibleDevices}, from 0. Spark's own script asks nvidia-smi, which ignores
   * that list, so an address in the list is mapped to its position there. Any other address is taken to be a position
   * already.
   *
   * @param visibleDevices the value of CUDA_VISIBLE_DEVICES, or null
   */
  static String deviceId(String address, String visibleDevices) {
    boolean isNumber = address.matches("[0-9]{1,9}");
    if (visibleDevices == null) {
      if (!isNumber) {
        throw new IllegalStateException(
            "Spark assigned GPU %s to this task, which is not a number; list it in the executor's %s"
                .formatted(address, VISIBLE_DEVICES));
      }
      return "cuda:" + Integer.parseInt(address);
    }
    List<String> visible =
        Arrays.stream(visibleDevices.split(",")).map(String::strip).takeWhile(ExecutorContexts::namesGpu).toList();
    int place = visible.contains(address) || !isNumber ? visible.indexOf(address) : Integer.parseInt(address);
    if (place < 0 || place >= visible.size()) {
      throw new IllegalStateException(
          "Spark assigned GPU %s to this task, but the executor's %s is '%s'"
              .formatted(address, VISIBLE_DEVICES, visibleDevices));
    }
    return "cuda:" + place;
  }

  /**
   * Returns the context's thread limit. Each task works on its own thread, and all tasks share the context's worker
   * threads, so a full executor keeps exactly its cores busy.
   *
   * @param executorCores 0 if unknown
   */
  static int threads(int executorCores, int taskCores) {
    int cores = Math.max(executorCores, taskCores);
    int helpers = cores - cores / taskCores;
    return 1 + helpers;
  }

  /** CUDA reads the list up to the first entry that is not a GPU, such as the -1 that is used to hide them all. */
  private static boolean namesGpu(String entry) {
    return entry.matches("[0-9]+|(GPU|MIG)-.+");
  }
}
