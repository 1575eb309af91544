package dev.belay.benchmarks.workloads;

import dev.belay.Network;
import dev.belay.NetworkPart;
import dev.belay.benchmarks.harness.Workload;
import java.util.List;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;

/** One step of a resident summed-gate network (50 neurons, 400 inputs, 15 outputs), from Java array to Java array. */
public class NetworkStep extends Workload {
  private HostNetwork host;
  private Network network;

  @Override
  protected void prepare(SplittableRandom random) {
    host = HostNetwork.random(random, 50, 400, 15);
    network = scope.network(host.shape(), host.parts());
  }

  /** Timed. */
  @Benchmark
  public float[] step() {
    return scope.step(network, host.input());
  }

  @Override
  protected void verify() {
    // The cell state only grows, and by now its sigmoid hides two of the gates; so the check starts afresh.
    for (NetworkPart state : List.of(NetworkPart.HIDDEN_STATE, NetworkPart.CELL_STATE)) {
      scope.write(network, state, host.parts().get(state));
    }
    host.verifyFirstOutput(step());
  }
}
