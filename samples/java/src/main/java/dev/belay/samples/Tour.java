package dev.belay.samples;

import dev.belay.Cell;
import dev.belay.Context;
import dev.belay.Device;
import dev.belay.Expr;
import dev.belay.HostArray;
import dev.belay.Match;
import dev.belay.Matrix;
import dev.belay.Mutation;
import dev.belay.Network;
import dev.belay.NetworkPart;
import dev.belay.NetworkShape;
import dev.belay.Normalization;
import dev.belay.Offspring;
import dev.belay.Per;
import dev.belay.Population;
import dev.belay.Scope;
import dev.belay.ShapeException;
import dev.belay.Similarity;
import dev.belay.StringSet;
import dev.belay.cli.Console;
import dev.belay.cli.Program;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;

/** The place to start reading: each part of the API in a few lines. */
@Command(name = "tour", description = "Shows matrices, networks, matching and a refused mistake, on small data.")
public final class Tour implements Program {
  @Override
  public boolean run(Device device, Console console) {
    // A program needs one context. A scope owns what is made through it, so nothing below is closed by hand.
    try (Context context = Context.open(device);
        Scope scope = context.scope()) {
      console.note("device: %s", device);
      device.reason().ifPresent(reason -> console.note("chosen because: %s", reason));
      matrices(scope, console);
      expressions(scope, console);
      network(scope, console);
      population(scope, console);
      matching(scope, console);
      return mistake(scope, console);
    }
  }

  private static void matrices(Scope scope, Console console) {
    console.result("Matrices");
    Matrix a = scope.matrix(new float[][] {{1, 2, 3}, {4, 5, 6}});
    Matrix gram = scope.matmul(a, a.transpose()); // A transpose is a view: it copies nothing.
    console.result("  A       = %s", Arrays.deepToString(a.toFloatRows()));
    console.result("  A x A^T = %s", Arrays.deepToString(gram.toFloatRows()));

    // A transition matrix: column j holds the probabilities of a dry and of a wet day after a day of kind j.
    Matrix tomorrow = scope.matrix(new double[][] {{0.9, 0.5}, {0.1, 0.5}});
    Matrix weather = scope.column(0.0, 1.0);
    for (int day = 0; day < 30; day++) {
      try (Scope step = scope.scope()) { // A nested scope frees each day's product.
        step.assign(weather, step.matmul(tomorrow, weather));
      }
    }
    double[] chances = weather.toDoubleArray(); // Reading waits for the work that is still queued.
    console.result("  a Markov chain after 30 steps: %.4f dry, %.4f wet", chances[0], chances[1]);
  }

  private static void expressions(Scope scope, Console console) {
    console.result("\nExpressions and reductions: the softmax of each row");
    Matrix scores = scope.matrix(new double[][] {{1, 2, 3}, {1000, 1000, 999}});
    // An expression computes nothing yet. The column of maxima is broadcast across the columns.
    Expr weights = scores.minus(scope.max(scores, Per.ROW)).exp();
    // The sum is one pass and the quotient another; the weights are never stored.
    Matrix softmax = scope.evaluate(weights.dividedBy(scope.sum(weights, Per.ROW)));
    for (double[] row : softmax.toDoubleRows()) {
      console.result("  %.3f %.3f %.3f", row[0], row[1], row[2]);
    }
  }

  private static void network(Scope scope, Console console) {
    console.result("\nA gated network remembers: the same input, three times");
    NetworkShape shape = new NetworkShape(Cell.SUMMED_GATE, /* neurons= */ 2, /* inputs= */ 3, /* outputs= */ 1);
    Network network =
        scope.network(
            shape,
            Map.of( // The parts that are left out start as zeros.
                NetworkPart.U_IN, HostArray.of(new float[][] {{0.5f, -1, 0}, {1, 0.25f, -0.5f}}),
                NetworkPart.W_OUT, HostArray.of(new float[][] {{0, 1}, {-1, 0}}),
                NetworkPart.READOUT, HostArray.of(new float[][] {{1, -0.5f}})));
    for (int step = 1; step <= 3; step++) {
      float[] output = scope.step(network, new float[] {1, 0.5f, -1});
      console.result("  step %d: %.3f", step, output[0]);
    }
  }

  private static void population(Scope scope, Console console) {
    console.result("\nA population of mixed shapes evolves to repeat its input one step late");
    Matrix inputs = scope.column(1f, 0f, 0f, 1f, 1f, 0f, 1f, 0f);
    Matrix targets = scope.column(0f, 1f, 0f, 0f, 1f, 1f, 0f, 1f);
    List<NetworkShape> shapes = new ArrayList<>();
    for (Cell cell : List.of(Cell.LSTM, Cell.GRU)) {
      for (int neurons = 1; neurons <= 16; neurons++) {
        shapes.add(new NetworkShape(cell, neurons, /* inputs= */ 1, /* outputs= */ 1));
      }
    }
    Population population = scope.population(shapes);
    scope.fillUniform(population, -1, 1, /* seed= */ 0);

    for (int generation = 0; generation <= 100; generation++) {
      scope.reset(population);
      Matrix errors = scope.errors(population, inputs, targets); // Every network, over the whole sequence, in one call.
      int best = (int) scope.argMin(errors).toDouble();
      if (generation % 50 == 0) {
        console.result("  generation %3d: least squared error %.3f", generation, errors.get(best, 0));
      }
      // Keep the best network, and replace the rest by mutated copies of it. No weight leaves the device.
      List<Offspring> offspring = new ArrayList<>(List.of(Offspring.copyOf(best)));
      Mutation noise = Mutation.addNoise(/* rate= */ 0.3, /* deviation= */ 0.2);
      offspring.addAll(Collections.nCopies(shapes.size() - 1, new Offspring(best, noise)));
      try (Population parents = population) { // Frees the parents now, before their scope closes.
        population = scope.breed(parents, offspring, /* seed= */ generation);
      }
    }
  }

  private static void matching(Scope scope, Console console) {
    console.result("\nMatching two lists of names");
    List<String> ours = List.of("Figure-eight knot", "locking carabiner", "Crème solaire", "chalk bag");
    List<String> theirs = List.of("Karabiner, locking", "ICE_AXE", "knot (figure eight)", "creme solaire");
    StringSet left = scope.strings(ours, Normalization.words());
    StringSet right = scope.strings(theirs, Normalization.words());
    for (Match match : scope.match(left, right, Similarity.mongeElkan().atLeast(0.8))) {
      console.result("  %.3f  %s = %s", match.score(), ours.get(match.left()), theirs.get(match.right()));
    }
  }

  private static boolean mistake(Scope scope, Console console) {
    console.result("\nA mistake is refused before it reaches the device");
    Matrix a = scope.matrix(new float[][] {{1, 2, 3}, {4, 5, 6}});
    try {
      scope.matmul(a, a);
      console.error("a product of two 2x3 matrices was accepted");
      return false;
    } catch (ShapeException e) {
      console.result("  %s", e.getMessage());
    }
    scope.context().checkHealth();
    console.result("  the device still works");
    return true;
  }
}
