package dev.belay.apps.forecast;

import dev.belay.Context;
import dev.belay.Device;
import dev.belay.NetworkShape;
import dev.belay.Per;
import dev.belay.Scope;
import dev.belay.apps.evolve.LearningCurve;
import dev.belay.apps.evolve.Results;
import dev.belay.apps.evolve.RunOptions;
import dev.belay.apps.evolve.Scale;
import dev.belay.apps.evolve.Score;
import dev.belay.apps.evolve.Settings;
import dev.belay.apps.evolve.Trainer;
import dev.belay.apps.table.Source;
import dev.belay.cli.Console;
import dev.belay.cli.Converters;
import dev.belay.cli.Program;
import dev.belay.cli.Require;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Neuroevolution over a population of many shapes. See {@link GeneticAlgorithm}. */
@Command(
    name = "forecast",
    description = {
      "Evolves the weights and sizes of gated recurrent networks to predict a series one step ahead.",
      "Prints the best network's mean squared error on the test rows."
    },
    footer = {
      "",
      "The table may use spaces, tabs, commas or semicolons, and decimal points or commas. A header is optional."
    })
public final class Forecast implements Program {
  @Parameters(
      paramLabel = "SERIES",
      converter = Converters.FileName.class,
      description = "A table, oldest row first, whose last column is the series.")
  private Path file;

  @Option(
      names = "--train-rows",
      paramLabel = "N",
      converter = Converters.Count.class,
      description = "How many of the first rows to learn from (default: all but the test rows).")
  private Optional<Integer> trainingRows = Optional.empty();

  @Option(
      names = "--test-rows",
      paramLabel = "N",
      converter = Converters.Count.class,
      description = "How many of the next rows to test on (default: all after --train-rows, or the last fifth).")
  private Optional<Integer> testRows = Optional.empty();

  @Option(
      names = "--cell",
      paramLabel = "CELL",
      description = "The recurrent cell: one of ${COMPLETION-CANDIDATES} (default: ${DEFAULT-VALUE}).")
  private CellName cell = CellName.GRU;

  @Option(
      names = "--generations",
      paramLabel = "N",
      converter = Converters.Count.class,
      description = "How many generations to run (default: ${DEFAULT-VALUE}).")
  private int generations = 500;

  @Option(
      names = "--population",
      paramLabel = "N",
      converter = Converters.Count.class,
      description = "How many networks a generation has (default: ${DEFAULT-VALUE}).")
  private int population = 256;

  @Mixin private RunOptions options;

  @Override
  public boolean run(Device device, Console console) throws InterruptedException {
    Require.within("--population", population, 2, Trainer.MAX_POPULATION);
    Series series = Series.read(new Source(file, console::warning), trainingRows, testRows);
    double[] training = series.training();
    Trainer trainer = new Trainer(options, settings(training), List.of(file), generations, console);

    try (Context context = Context.open(device);
        Scope scope = context.scope()) {
      console.note("device: %s", device);
      Scale scale = Scale.of(scope, scope.column(training), Per.MATRIX);
      GeneticAlgorithm search =
          new GeneticAlgorithm(
              scope, cell.cell, Sequence.of(scope, training, scale), population, options.initialSeed());
      LearningCurve curve = trainer.train(search, summary(series));

      // Only now do the test rows reach the device.
      Sequence whole = Sequence.of(scope, series.values(), scale);
      double error = whole.errorsOf(scope, search.winner(), training.length, whole.length())[0];
      console.note("for comparison, repeating the last value gives %s", Score.format(series.errorOfRepeating()));
      Results.print(console, curve, describe(search.winner().shape(0)), error);
    }
    return true;
  }

  private Settings settings(double[] training) {
    return new Settings("forecast", options)
        .with("--cell", cell)
        .with("--population", population)
        .withRows("training rows", Arrays.stream(training).mapToObj(x -> new double[] {x}).toArray(double[][]::new));
  }

  private static String summary(Series series) {
    int training = series.trainingRows();
    return ("rows: " + training + " to train, of which the last " + GeneticAlgorithm.validationRows(training))
        + (" validate; " + series.testRows() + " to test");
  }

  private String describe(NetworkShape shape) {
    return cell + " cell, neurons " + shape.neurons() + ", past values " + (shape.inputs() - 1);
  }
}
