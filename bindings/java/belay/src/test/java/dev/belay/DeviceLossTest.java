package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real fault, which takes the GPU from its process for good. So that process is a child. */
class DeviceLossTest extends WithKernels {
  @Test
  void everyFamilyThenGivesOneErrorThatNamesTheKernelAndClosingStaysQuiet(@TempDir Path folder) throws Exception {
    assumeGpu();
    ChildJvm child = ChildJvm.run(folder, ChildJvm.COMPILES, Victim.class, deviceId);
    assertThat(child.exitStatus()).as(child.output()).isZero();
    assertThat(child.output().lines().findFirst().orElseThrow())
        .contains(deviceId + " is lost", "CUDA_ERROR_ILLEGAL_ADDRESS", "new process", "suspects", "stray");
    assertThat(child.output().lines().skip(1)).containsExactly("healthy: false", "saved: false", "on the CPU: 9.0");
  }

  /** Prints the first error, and then each later call that does not repeat it. */
  static final class Victim {
    private static final String SOURCE = "__global__ void stray(float* v, long long i) { v[i] = 1; }";
    private static final Path FILE = Path.of("population.safetensors");
    private static final List<String> WORDS = List.of("rope", "rock");
    private static final MatchQuery QUERY = Similarity.levenshtein().best(1);
    private static final NetworkShape SHAPE = new NetworkShape(Cell.LSTM, 2, 1, 1);
    private static final Mlp MLP = Mlp.withInputs(1).layer(1, Activation.tanh());

    public static void main(String[] arguments) {
      Device device = Device.of(arguments[0]);
      try (Context context = Context.open(device);
          Context neighbour = Context.open(device);
          Scope scope = context.scope()) {
        Kernel stray = scope.compile(ModuleSource.cuda(SOURCE).unchecked()).kernel("stray");
        Matrix matrix = scope.column(3f);
        Map<String, Runnable> calls = callsOfEveryFamily(scope, matrix);
        calls.put("launch", () -> scope.launch(stray, Grid.of(1, 1), matrix, 0L));
        calls.put("another context", neighbour::checkHealth);
        calls.put("a new context", () -> Context.open(device).close());
        calls.values().forEach(Runnable::run);

        // These two are not tried beforehand: the one would use up the join, and the other leave a file.
        Join join = scope.join(strings(scope), strings(scope), QUERY);
        Population population = scope.population(List.of(SHAPE));
        calls.put("nextBatch", join::nextBatch);
        calls.put("save", () -> population.save(FILE));
        context.await();

        String loss =
            outcomeOf(
                () -> {
                  scope.launch(stray, Grid.of(1, 1), matrix, -(1L << 40));
                  scope.await();
                });
        System.out.println(loss);
        calls.forEach(
            (name, call) -> {
              String outcome = outcomeOf(call);
              if (!outcome.equals(loss)) {
                System.out.println(name + ": " + outcome);
              }
            });
        System.out.println("healthy: " + context.isHealthy());
        System.out.println("saved: " + Files.exists(FILE));
      }
      try (Context cpu = Context.open(Device.cpu());
          Scope scope = cpu.scope()) {
        System.out.println("on the CPU: " + scope.matmul(scope.column(3f), scope.column(3f)).toFloatArray()[0]);
      }
    }

    private static Map<String, Runnable> callsOfEveryFamily(Scope scope, Matrix matrix) {
      Network network = scope.network(SHAPE);
      Population population = scope.population(List.of(SHAPE, SHAPE));
      StringSet set = strings(scope);
      Map<String, Runnable> calls = new LinkedHashMap<>();
      calls.put("checkHealth", scope.context()::checkHealth);
      calls.put("await", scope.context()::await);
      calls.put("scope", () -> scope.context().scope().close());
      calls.put("mark", scope::mark);
      calls.put("buffer", () -> scope.buffer(ElementType.I32, 1));
      calls.put("write", () -> scope.write(matrix, HostArray.of(new float[1])));
      calls.put("read", matrix::toFloatArray);
      calls.put("matmul", () -> scope.matmul(matrix, matrix));
      calls.put("evaluate", () -> scope.evaluate(matrix.plus(1)));
      calls.put("sum", () -> scope.sum(matrix));
      calls.put("nearestRows", () -> scope.nearestRows(matrix, matrix, VectorMetric.DOT, 1));
      calls.put("network", () -> scope.network(SHAPE));
      calls.put("step", () -> scope.step(network, new float[1]));
      calls.put("mutate", () -> scope.mutate(network, Mutation.none(), 0));
      calls.put("population errors", () -> scope.errors(population, matrix, matrix));
      calls.put("breed", () -> scope.breed(population, List.of(Offspring.copyOf(1)), 0));
      calls.put("perceptron errors", () -> scope.errors(MLP, matrix, matrix, matrix, Loss.MEAN_SQUARE));
      calls.put("strings", () -> strings(scope));
      calls.put("distances", () -> scope.distances(set, set, Distance.levenshtein()));
      calls.put("match", () -> scope.match(set, set, QUERY));
      calls.put("search", () -> set.search("robe", QUERY));
      return calls;
    }

    private static StringSet strings(Scope scope) {
      return scope.strings(WORDS, Normalization.words());
    }

    /** A message starts with its operation's name, which is left out. */
    private static String outcomeOf(Runnable call) {
      try {
        call.run();
        return "succeeded";
      } catch (DeviceLostException e) {
        return e.getMessage().substring(e.getMessage().indexOf(": ") + 2);
      } catch (RuntimeException e) {
        return e.toString();
      }
    }
  }
}
