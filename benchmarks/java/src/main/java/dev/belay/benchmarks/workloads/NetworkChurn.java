package dev.belay.benchmarks.workloads;

import dev.belay.Network;
import dev.belay.Scope;
import dev.belay.benchmarks.harness.Workload;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Threads;

/**
 * Fifty threads each take a prepared network (1 to 100 neurons, 1 to 800 inputs, 1 to 30 outputs), upload it, step it,
 * check its output and free it.
 */
public class NetworkChurn extends Workload {
  /** As in the baseline. Their weights, about 150 MB, are too many to stay in the processor's cache. */
  private static final int NETWORKS = 512;

  private final AtomicInteger next = new AtomicInteger();
  private List<HostNetwork> networks;

  @Override
  protected void prepare(SplittableRandom random) {
    networks = Stream.generate(() -> draw(random)).limit(NETWORKS).toList();
  }

  /** Timed. */
  @Benchmark
  @Threads(50)
  public void task() {
    HostNetwork host = networks.get(Math.floorMod(next.getAndIncrement(), NETWORKS));
    try (Scope task = scope.context().scope()) {
      Network network = task.network(host.shape(), host.parts());
      host.verifyFirstOutput(task.step(network, host.input()));
    }
  }

  @Override
  protected void verify() {
    // Every task has checked its own output.
    scope.context().checkHealth();
  }

  private static HostNetwork draw(SplittableRandom random) {
    return HostNetwork.random(random, 1 + random.nextInt(100), 1 + random.nextInt(800), 1 + random.nextInt(30));
  }
}
