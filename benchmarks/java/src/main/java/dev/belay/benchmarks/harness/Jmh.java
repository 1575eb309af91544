package dev.belay.benchmarks.harness;

import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.BenchmarkException;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Times a {@link Workload} with JMH. */
public final class Jmh {
  private Jmh() {}

  /** Returns the measurement of a workload. The instance only describes it: JMH makes its own to run. */
  public static Measurement timed(Workload workload) {
    return settings -> {
      workload.requireAvailable();
      return callsPerSecond(options(workload, settings)) * workload.workPerCall(settings.device());
    };
  }

  private static Options options(Workload workload, Settings settings) {
    Effort effort = settings.effort();
    TimeValue iterationTime = TimeValue.milliseconds(effort.iterationTime().toMillis());
    return new OptionsBuilder()
        .include("^" + Pattern.quote(workload.getClass().getCanonicalName() + "."))
        .param("deviceId", settings.device().id())
        .mode(Mode.Throughput)
        .timeUnit(TimeUnit.SECONDS)
        .warmupIterations(effort.warmups())
        .warmupTime(iterationTime)
        .measurementIterations(effort.iterations())
        .measurementTime(iterationTime)
        .forks(effort.forks() ? 1 : 0)
        .shouldFailOnError(true)
        .verbosity(VerboseMode.SILENT)
        .build();
  }

  private static double callsPerSecond(Options options) throws Exception {
    try {
      RunResult result = new Runner(options).runSingle();
      return Median.of(
          result.getAggregatedResult().getIterationResults().stream()
              .mapToDouble(iteration -> iteration.getPrimaryResult().getScore())
              .toArray());
    } catch (RunnerException e) {
      // What the workload threw is two wrappers down, and neither repeats its message.
      if (e.getCause() instanceof BenchmarkException wrapper && wrapper.getSuppressed().length > 0) {
        Throwable thrown = wrapper.getSuppressed()[0];
        throw thrown instanceof Exception exception ? exception : new RunnerException(thrown.toString(), thrown);
      }
      throw e;
    }
  }
}
