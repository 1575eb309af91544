package dev.belay.samples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belay.Cell;
import dev.belay.Context;
import dev.belay.Crossover;
import dev.belay.Device;
import dev.belay.ElementType;
import dev.belay.Grid;
import dev.belay.Kernel;
import dev.belay.Matrix;
import dev.belay.MatrixView;
import dev.belay.ModuleSource;
import dev.belay.Mutation;
import dev.belay.NetworkShape;
import dev.belay.Offspring;
import dev.belay.Population;
import dev.belay.Recording;
import dev.belay.Scope;
import dev.belay.Selection;
import dev.belay.cli.Console;
import dev.belay.cli.Converters;
import dev.belay.cli.OutputFile;
import dev.belay.cli.Program;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Option;

/**
 * A control loop that runs entirely on the device. One time step is a recording, and an episode replays it. A
 * generation is a recording too: it plays episodes and then breeds.
 */
@Command(
    name = "balance",
    description = {
      "Evolves GRUs to balance a cart-pole from its position and angle alone, so that they need their memory.",
      "Prints how many steps the best network lasts, on average, in 100 new episodes of at most 500 steps."
    })
public final class Balance implements Program {
  static final int STEPS = 500;
  static final float MAX_X = 2.4f; // metres
  static final float MAX_ANGLE = (float) Math.toRadians(12);

  private static final NetworkShape SHAPE =
      new NetworkShape(Cell.GRU, /* neurons= */ 4, /* inputs= */ 2, /* outputs= */ 1);
  private static final int NETWORKS = 256;
  private static final int EPISODES_PER_GENERATION = 2;
  private static final int SELECTION_EPISODES = 10;
  private static final int TEST_EPISODES = 100;
  private static final int GENERATIONS_PER_NOTE = 10;
  private static final Selection SELECTION = Selection.tournament(4).withElites(8);
  private static final Mutation MUTATION = Mutation.addNoise(/* rate= */ 0.2, /* deviation= */ 0.3);

  @Option(names = "--seed", paramLabel = "N", showDefaultValue = Visibility.ALWAYS, description = "The random seed.")
  private long seed = 1;

  @Option(
      names = "--generations",
      paramLabel = "N",
      converter = Converters.Count.class,
      showDefaultValue = Visibility.ALWAYS,
      description = "How many generations to run.")
  private int generations = 100;

  @Option(names = "--plot", paramLabel = "FILE.svg", description = "Draws one episode of the best network.")
  private Path plot;

  /** A cart-pole for each network of a population. */
  private static final class World {
    private final Matrix carts; // a row for each cart: x, angle, velocity and angular velocity
    private final Matrix scores;
    private final MatrixView steps;
    private final MatrixView fitness;
    private final Recording start;
    private final Recording tick;

    World(Scope s, Kernel advance, Population population, long seed) {
      int count = population.size();
      carts = s.zeros(ElementType.F32, count, 4);
      scores = s.zeros(ElementType.F32, count, 2);
      steps = scores.sliceColumns(0, 1);
      fitness = scores.sliceColumns(1, 1);
      Matrix toInputs = s.matrix(new float[][] {{1 / MAX_X, 1 / MAX_ANGLE}});
      Matrix actions = s.zeros(ElementType.F32, count, 1);
      start =
          s.record(
              step -> {
                step.reset(population);
                step.fillUniform(carts, -0.05, 0.05, seed); // Each replay draws new random numbers.
              });
      tick =
          s.record(
              step -> {
                step.stepInto(actions, population, step.evaluate(carts.sliceColumns(0, 2).times(toInputs)));
                step.launch(advance, Grid.covering(count), carts, actions, scores, count);
              });
    }

    /** Plays episodes, and leaves each network's total steps and fitness in the scores. */
    void play(Scope s, int episodes) {
      s.fill(scores, 0);
      for (int episode = 0; episode < episodes; episode++) {
        s.replay(start);
        s.replay(tick, STEPS);
      }
    }
  }

  @Override
  public boolean run(Device device, Console console) {
    Optional<OutputFile> plotFile = Optional.ofNullable(plot).map(name -> OutputFile.ofPlot(name, List.of()));
    SplittableRandom seeds = new SplittableRandom(seed);
    try (Context context = Context.open(device);
        Scope s = context.scope()) {
      console.note("device: %s", device);
      ModuleSource physics =
          ModuleSource.resource(Balance.class, "balance.cu")
              .withDefine("MAX_X", MAX_X + "f")
              .withDefine("MAX_ANGLE", MAX_ANGLE + "f");
      Kernel advance = s.compile(physics).kernel("advance");

      Population population = s.population(Collections.nCopies(NETWORKS, SHAPE));
      s.fillUniform(population, -1, 1, seeds.nextLong());
      World world = new World(s, advance, population, seeds.nextLong());
      evolve(s, population, world, seeds.nextLong(), console);

      // One generation's fitness is noisy, so the winner is selected over more episodes.
      world.play(s, SELECTION_EPISODES);
      Offspring winner = Offspring.copyOf((int) s.argMax(world.fitness).toDouble());
      Population copies = s.breed(population, Collections.nCopies(TEST_EPISODES, winner), /* seed= */ 0);
      World test = new World(s, advance, copies, seeds.nextLong());
      test.play(s, 1);
      console.result("test steps: %.1f", s.mean(test.steps).toDouble());
      plotFile.ifPresent(file -> file.replaceWith(EpisodePlot.svg(trajectory(s, test)).getBytes(UTF_8)));
      return true;
    }
  }

  private void evolve(Scope s, Population population, World world, long breedingSeed, Console console) {
    Recording generation =
        s.record(
            step -> {
              world.play(step, EPISODES_PER_GENERATION);
              Matrix parents = step.selectParents(world.fitness, SELECTION, breedingSeed);
              step.breedInto(population, population, parents, Crossover.UNIFORM, MUTATION, breedingSeed);
            });
    for (int done = 0; done < generations; ) {
      int more = Math.min(GENERATIONS_PER_NOTE, generations - done);
      s.replay(generation, more);
      done += more;
      try (Scope note = s.scope()) {
        double mean = note.mean(world.steps).toDouble() / EPISODES_PER_GENERATION;
        double best = note.max(world.steps).toDouble() / EPISODES_PER_GENERATION;
        console.note("generation %3d of %d: mean %5.1f steps, best %5.1f", done, generations, mean, best);
      }
    }
  }

  /** Plays one more episode, and returns the state of the first cart before each step. */
  private static List<float[]> trajectory(Scope s, World world) {
    List<float[]> path = new ArrayList<>();
    s.replay(world.start);
    for (int step = 0; step < STEPS; step++) {
      path.add(world.carts.sliceRows(0, 1).toFloatArray());
      s.replay(world.tick);
    }
    return path;
  }
}
