package dev.belay.benchmarks.workloads;

import dev.belay.Device;
import dev.belay.Network;
import dev.belay.Scope;
import dev.belay.benchmarks.harness.Workload;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;

/**
 * A pool of fifty threads runs tasks. Each takes a prepared network (1 to 100 neurons, 1 to 800 inputs, 1 to 30
 * outputs), uploads it, steps it, checks its output and frees it.
 *
 * <p>The threads are not JMH's own. It adds up a rate for each thread, which overstates the total several times over
 * when threads outnumber cores.
 */
public class NetworkChurn extends Workload {
  private static final int THREADS = 50;

  /** As in the baseline. Their weights, about 150 MB, are too many to stay in the processor's cache. */
  private static final int NETWORKS = 512;

  /** Enough that the pool is seldom short of work. */
  private static final int TASKS_PER_BATCH = 4 * NETWORKS;

  private List<Callable<Object>> batch;
  private ExecutorService pool;

  @Override
  protected void prepare(SplittableRandom random) {
    List<HostNetwork> networks = Stream.generate(() -> draw(random)).limit(NETWORKS).toList();
    batch =
        IntStream.range(0, TASKS_PER_BATCH)
            .mapToObj(i -> Executors.callable(() -> runTask(networks.get(i % NETWORKS))))
            .toList();
    pool = Executors.newFixedThreadPool(THREADS);
  }

  /** Timed. */
  @Benchmark
  public void runBatch() throws InterruptedException, ExecutionException {
    for (Future<Object> task : pool.invokeAll(batch)) {
      task.get();
    }
  }

  @Override
  protected double workPerCall(Device device) {
    return TASKS_PER_BATCH;
  }

  /** Every task has already checked its own output. */
  @Override
  protected void verify() {
    pool.shutdown();
    scope.context().checkHealth();
  }

  private void runTask(HostNetwork host) {
    try (Scope task = scope.context().scope()) {
      Network network = task.network(host.shape(), host.parts());
      host.verifyFirstOutput(task.step(network, host.input()));
    }
  }

  private static HostNetwork draw(SplittableRandom random) {
    return HostNetwork.random(random, 1 + random.nextInt(100), 1 + random.nextInt(800), 1 + random.nextInt(30));
  }
}
