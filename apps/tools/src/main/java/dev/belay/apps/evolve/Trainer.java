package dev.belay.apps.evolve;

import dev.belay.cli.Console;
import dev.belay.cli.InputException;
import dev.belay.cli.OutputFile;
import dev.belay.cli.Require;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Runs an evolution for a fixed number of generations. The clock decides only when it saves and reports. */
public final class Trainer {
  /** Limited because the host ranks the whole population. */
  public static final int MAX_POPULATION = 1_000_000;

  /** Limited because a score is kept for each generation. */
  private static final int MAX_GENERATIONS = 1_000_000;

  private static final int NOTES_PER_RUN = 10;
  private static final long NANOS_PER_NOTE = 10_000_000_000L;
  private static final long NANOS_PER_SAVE = 1_000_000_000L;

  private final RunOptions options;
  private final int generations;
  private final Console console;
  private final Optional<Checkpoint> checkpoint;
  private final Optional<OutputFile> plot;

  /** Checks before any training that the output files can be written. */
  public Trainer(RunOptions options, Settings settings, List<Path> inputs, int generations, Console console) {
    Require.within("--generations", generations, 1, MAX_GENERATIONS);
    if (options.plot != null && options.checkpoint != null) {
      requireDistinct(options.plot, options.checkpoint);
    }
    this.options = options;
    this.generations = generations;
    this.console = console;
    checkpoint = Optional.ofNullable(options.checkpoint).map(path -> new Checkpoint(path, settings));
    plot = Optional.ofNullable(options.plot).map(path -> OutputFile.ofPlot(path, inputs));
  }

  /**
   * Runs the generations that the checkpoint lacks, and leaves the winner in the evolution.
   *
   * @param summary a note to print once the checkpoint has been accepted
   * @throws InterruptedException after saving the generations that are done
   */
  public LearningCurve train(Evolution evolution, String summary) throws InterruptedException {
    LearningCurve curve = new LearningCurve(evolution.firstEligibleGeneration());
    boolean resumes = checkpoint.isPresent() && checkpoint.get().restore(curve, evolution);
    int done = curve.generations();
    if (done > generations) {
      throw new InputException(
          options.checkpoint + ": the checkpoint is at generation " + done + ", past --generations " + generations);
    }
    console.note("%s", summary);
    if (resumes) {
      console.note("resuming after generation %d", done);
    }
    long start = System.nanoTime();
    advanceToTheEnd(evolution, curve);
    console.note("time: %.3f s", (System.nanoTime() - start) / 1e9);
    plot.ifPresent(file -> file.replaceWith(out -> out.write(new Plot(curve).toSvg())));
    return curve;
  }

  private void advanceToTheEnd(Evolution evolution, LearningCurve curve) throws InterruptedException {
    int generationsPerNote = Math.max(1, generations / NOTES_PER_RUN);
    long lastNote = System.nanoTime();
    long lastSave = lastNote;
    for (int generation = curve.generations() + 1; generation <= generations; generation++) {
      if (curve.add(evolution.advance(generation, options.seedOf(generation)))) {
        evolution.keepLeader();
      }
      boolean isLast = generation == generations;
      if (isLast || generation % generationsPerNote == 0 || System.nanoTime() - lastNote >= NANOS_PER_NOTE) {
        noteProgress(curve);
        lastNote = System.nanoTime();
      }
      boolean interrupted = Thread.interrupted();
      if (isLast || interrupted || System.nanoTime() - lastSave >= NANOS_PER_SAVE) {
        checkpoint.ifPresent(file -> file.save(curve, evolution));
        lastSave = System.nanoTime();
      }
      if (interrupted) {
        throw new InterruptedException("interrupted after generation " + generation);
      }
    }
  }

  private void noteProgress(LearningCurve curve) {
    int generation = curve.generations();
    Score score = curve.scoreOf(generation);
    console.note(
        "generation %d of %d: training mse %s, validation mse %s (the winner's: %s)",
        generation,
        generations,
        Score.format(score.training()),
        Score.format(score.validation()),
        Score.format(curve.winningScore().validation()));
  }

  private static void requireDistinct(Path plot, Path checkpoint) {
    if (plot.toAbsolutePath().normalize().equals(checkpoint.toAbsolutePath().normalize())) {
      throw new InputException("--plot and --checkpoint name the same file");
    }
  }
}
