package dev.belay;

import static dev.belay.ChildJvm.require;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.reference.Plain;
import dev.belay.reference.PlainStrings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiled code lets go of an object at its last use, which may be before the native call that it starts has ended. */
class CollectionTest extends OnEachDevice {
  @Test
  void aWrapperThatIsDroppedDuringItsOwnCallIsNotFreedEarly(@TempDir Path folder) throws Exception {
    List<String> options = new ArrayList<>(ChildJvm.COMPILES);
    options.addAll(List.of("-Xcomp", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx64m"));
    options.addAll(List.of("-XX:CompileCommand=quiet", "-XX:CompileCommand=compileonly,dev.belay.*::*"));
    assertThat(ChildJvm.run(folder, options, HoldsNothing.class, deviceId)).isEqualTo(new ChildJvm(0, "done\n"));
  }

  /** No scope, operand or result is ever in a variable, and the collector hardly rests. */
  static final class HoldsNothing {
    private static final int ROUNDS = 100;
    private static final float[] VALUES = Plain.counting(100_000);
    private static final List<String> WORDS = Plain.words(new Random(1), 300, 8);
    private static final NetworkShape SHAPE = new NetworkShape(Cell.GRU, 50, 1, 1);
    private static final float[] WEIGHTS = Plain.counting((int) SHAPE.weightCount());
    private static final MatchQuery EQUAL = Similarity.levenshtein().atLeast(1);
    private static final List<Match> MATCHES = PlainStrings.matches(WORDS, WORDS, 1, Match::new);

    public static void main(String[] arguments) {
      Context context = Context.open(Device.of(arguments[0]));
      Thread collector = new Thread(HoldsNothing::collectForever);
      collector.setDaemon(true);
      collector.start();
      for (int round = 0; round < ROUNDS; round++) {
        require(Arrays.equals(context.scope().column(VALUES).transpose().toFloatArray(), VALUES), "a view");
        require(context.scope().max(context.scope().column(VALUES).plus(1)).toDouble() == VALUES.length, "a maximum");
        require(Arrays.equals(network(context).toFloatArray(NetworkPart.WEIGHTS), WEIGHTS), "a network");
        require(Arrays.equals(context.scope().weights(population(context)).toFloatArray(), WEIGHTS), "a population");
        require(strings(context).get(round).equals(WORDS.get(round)), "a string");
        require(strings(context).search(WORDS, EQUAL).equals(MATCHES), "a search");
        require(context.scope().match(strings(context), strings(context), EQUAL).equals(MATCHES), "a match");
      }
      System.out.println("done");
    }

    private static Network network(Context context) {
      return context.scope().network(SHAPE, Map.of(NetworkPart.WEIGHTS, HostArray.of(WEIGHTS)));
    }

    private static Population population(Context context) {
      return context.scope().populationOf(List.of(network(context)));
    }

    private static StringSet strings(Context context) {
      return context.scope().strings(WORDS, Normalization.none());
    }

    private static void collectForever() {
      while (true) {
        System.gc();
        LockSupport.parkNanos(200_000);
      }
    }
  }
}
