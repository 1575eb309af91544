package dev.belay.samples;

import static dev.belay.ElementType.F32;

import dev.belay.Argument;
import dev.belay.Context;
import dev.belay.Device;
import dev.belay.Grid;
import dev.belay.Kernel;
import dev.belay.Matrix;
import dev.belay.ModuleSource;
import dev.belay.Normalization;
import dev.belay.Per;
import dev.belay.Scope;
import dev.belay.Similarity;
import dev.belay.StringSet;
import dev.belay.cli.Console;
import dev.belay.cli.Program;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;

/**
 * Matches two ontologies with a kernel of your own, with one stream for each partition. The kernel, in partitions.cu,
 * computes the Monge-Elkan similarity. Belay's built-in version is much faster, and checks it here.
 */
@Command(name = "partitions", description = "Runs a kernel over the partitions of two ontologies, on several streams.")
public final class Partitions implements Program {
  /**
   * Allows words of up to 31 letters. A longer word would overrun into the next thread's row. Beyond the scratch array,
   * the launch would end in an exception, so no other memory can be corrupted.
   */
  private static final int ROW_LENGTH = 32;

  private static final List<List<String>> MOUSE =
      List.of(
          List.of("spinal cord", "grey matter", "optic nerve"),
          List.of("heart valve", "left ventricle"),
          List.of("thigh bone", "lumbar vertebra"));
  private static final List<List<String>> HUMAN =
      List.of(
          List.of("Gray_Matter", "Optic_Nerve", "Spinal_Cord", "White_Matter"),
          List.of("Ventricle, Left", "Ventricle, Right", "Valve of Heart"),
          List.of("Lumbar_Vertebrae", "Bone_of_the_Thigh"));

  /** Each scope has a stream, so the partitions' launches can overlap. */
  private record Partition(Scope scope, StringSet left, StringSet right, Matrix scores) {
    static Partition of(Scope s, List<String> left, List<String> right) {
      Normalization words = Normalization.words();
      return new Partition(s, s.strings(left, words), s.strings(right, words), s.zeros(F32, left.size(), right.size()));
    }

    void launch(Kernel score) {
      Argument rows = Argument.scratchBytes(scores.size() * ROW_LENGTH * Integer.BYTES);
      scope.launch(score, Grid.covering(scores.size()), scores, left, right, rows, ROW_LENGTH);
    }
  }

  @Override
  public boolean run(Device device, Console console) {
    try (Context context = Context.open(device); // Closing it closes all its scopes.
        Scope s = context.scope()) {
      console.note("device: %s", device);
      Kernel score = s.compile(ModuleSource.resource(Partitions.class, "partitions.cu")).kernel("score");
      Partition[] partitions = new Partition[MOUSE.size()];
      for (int k = 0; k < partitions.length; k++) {
        partitions[k] = Partition.of(context.scope(), MOUSE.get(k), HUMAN.get(k));
      }

      Duration taken = context.time(() -> List.of(partitions).forEach(partition -> partition.launch(score)));
      console.note("%d launches took %.3f ms", partitions.length, taken.toNanos() / 1e6);

      // Any scope can use any other's results, with no event or wait.
      double difference = 0;
      for (int k = 0; k < partitions.length; k++) {
        Matrix scores = partitions[k].scores();
        long[] best = s.argMax(scores, Per.ROW).toLongArray();
        for (int i = 0; i < best.length; i++) {
          console.result("%.3f  %s = %s", scores.get(i, best[i]), MOUSE.get(k).get(i), HUMAN.get(k).get((int) best[i]));
        }
        Matrix builtIn = s.similarities(partitions[k].left(), partitions[k].right(), Similarity.mongeElkan());
        difference = Math.max(difference, s.max(scores.minus(builtIn).abs()).toDouble());
      }
      boolean agrees = difference < 1e-6;
      console.result("the kernel %s the built-in Monge-Elkan", agrees ? "agrees with" : "DIFFERS from");
      return agrees;
    }
  }
}
