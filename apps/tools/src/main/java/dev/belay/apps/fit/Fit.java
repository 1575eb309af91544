package dev.belay.apps.fit;

import static java.util.stream.Collectors.joining;

import dev.belay.Context;
import dev.belay.Device;
import dev.belay.Matrix;
import dev.belay.MatrixView;
import dev.belay.Mlp;
import dev.belay.Per;
import dev.belay.Scope;
import dev.belay.apps.evolve.LearningCurve;
import dev.belay.apps.evolve.Results;
import dev.belay.apps.evolve.RunOptions;
import dev.belay.apps.evolve.Scale;
import dev.belay.apps.evolve.Settings;
import dev.belay.apps.evolve.Trainer;
import dev.belay.apps.table.Source;
import dev.belay.cli.Console;
import dev.belay.cli.Converters;
import dev.belay.cli.InputException;
import dev.belay.cli.Program;
import dev.belay.cli.Require;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A perceptron's error as the fitness of an evolutionary optimiser. See {@link EvolutionStrategy}. */
@Command(
    name = "fit",
    description = {
      "Evolves a multi-layer perceptron that maps inputs to targets.",
      "Prints the best network's mean squared error per output on the test rows."
    },
    footer = {
      "",
      "A table may use spaces, tabs, commas or semicolons, and decimal points or commas. A header is optional."
    })
public final class Fit implements Program {
  @Parameters(
      paramLabel = "TRAIN",
      converter = Converters.FileName.class,
      description = "A table of numbers: in each row the inputs, then the targets.")
  private Path trainingFile;

  @Option(
      names = "--inputs",
      required = true,
      paramLabel = "N",
      converter = Converters.Count.class,
      description = "How many of the columns are inputs.")
  private int inputs;

  @Option(
      names = "--hidden",
      split = ",",
      defaultValue = "16,8",
      paramLabel = "N",
      converter = Converters.Count.class,
      description = "The neurons in each hidden layer, such as 6,12 (default: ${DEFAULT-VALUE}).")
  private List<Integer> hidden;

  @Option(
      names = "--valid",
      paramLabel = "FILE",
      converter = Converters.FileName.class,
      description = "The validation rows, which select the best network (default: a fifth of TRAIN, held out).")
  private Optional<Path> validationFile = Optional.empty();

  @Option(
      names = "--test",
      paramLabel = "FILE",
      converter = Converters.FileName.class,
      description = "The test rows, used only for the final score (default: a tenth of TRAIN, held out).")
  private Optional<Path> testFile = Optional.empty();

  @Option(
      names = "--generations",
      paramLabel = "N",
      converter = Converters.Count.class,
      description = "How many generations to run (default: ${DEFAULT-VALUE}).")
  private int generations = 3000;

  @Option(
      names = "--population",
      paramLabel = "N",
      converter = Converters.Count.class,
      description = "How many networks a generation has; an even number (default: ${DEFAULT-VALUE}).")
  private int population = 128;

  @Mixin private RunOptions options;

  @Override
  public boolean run(Device device, Console console) throws InterruptedException {
    Require.within("--population", population, 2, Trainer.MAX_POPULATION);
    if (population % 2 != 0) {
      throw new InputException("--population must be even, since networks come in mirrored pairs");
    }
    if (hidden.isEmpty()) {
      throw new InputException("--hidden needs the size of at least one layer");
    }
    Function<Path, Source> source = path -> new Source(path, console::warning);
    DataSet data =
        DataSet.read(
            source.apply(trainingFile),
            validationFile.map(source),
            testFile.map(source),
            inputs,
            options.initialSeed());
    List<Path> files = List.of(trainingFile, validationFile.orElse(trainingFile), testFile.orElse(trainingFile));
    Trainer trainer = new Trainer(options, settings(data), files, generations, console);

    try (Context context = Context.open(device);
        Scope scope = context.scope()) {
      console.note("device: %s", device);
      Architecture architecture = Architecture.of(inputs, hidden, data.columns() - inputs);
      Mlp mlp = architecture.toMlp();
      Function<double[][], Examples> upload = standardiser(scope, data.training());
      Matrix start = architecture.randomWeights(scope, options.initialSeed());
      EvolutionStrategy strategy =
          new EvolutionStrategy(
              scope, mlp, start, upload.apply(data.training()), upload.apply(data.validation()), population / 2);

      LearningCurve curve = trainer.train(strategy, summary(data));
      double error = upload.apply(data.test()).errorOf(scope, mlp, strategy.winner());
      Results.print(console, curve, "a " + architecture + " perceptron with " + mlp.weightCount() + " weights", error);
    }
    return true;
  }

  /** Returns a function that uploads rows and standardises them with the training rows' statistics. */
  private Function<double[][], Examples> standardiser(Scope scope, double[][] training) {
    Matrix measured = scope.matrix(training);
    Scale inputScale = Scale.of(scope, inputsOf(measured), Per.COLUMN);
    Scale targetScale = Scale.of(scope, targetsOf(measured), Per.MATRIX);
    return rows -> {
      try (Matrix table = scope.matrix(rows)) {
        return new Examples(
            inputScale.apply(scope, inputsOf(table)),
            targetScale.apply(scope, targetsOf(table)),
            targetScale.variance());
      }
    };
  }

  private MatrixView inputsOf(Matrix table) {
    return table.sliceColumns(0, inputs);
  }

  private MatrixView targetsOf(Matrix table) {
    return table.sliceColumns(inputs, table.columns() - inputs);
  }

  private Settings settings(DataSet data) {
    return new Settings("fit", options)
        .with("--inputs", inputs)
        .with("--hidden", hidden.stream().map(String::valueOf).collect(joining(",")))
        .with("--population", population)
        .withRows("training rows", data.training())
        .withRows("validation rows", data.validation());
  }

  private String summary(DataSet data) {
    return ("rows: " + data.training().length + " to train, " + data.validation().length + " to validate, ")
        + (data.test().length + " to test; inputs: " + inputs + "; targets: " + (data.columns() - inputs));
  }
}
