package dev.belay.benchmarks.harness;

import static dev.belay.benchmarks.harness.Target.absolute;
import static dev.belay.benchmarks.harness.Target.speedUp;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.Device;
import dev.belay.benchmarks.checks.Verify;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Speeds are given, not measured, and a shell script stands in for the baseline's program. */
class RowTest {
  private static final Settings CPU = new Settings(Device.cpu(), Effort.QUICK, true);

  @Test
  void aShorterTimeIsASpeedUp() {
    Outcome outcome = run(Unit.MICROSECONDS, settings -> 50_000, "echo job 130 us", speedUp(5), absolute(10));

    assertThat(outcome.cells())
        .containsExactly("X1", "job", "20 us", "130 us", "script", "6.500x", "5x: met", "10 us: not yet");
  }

  @Test
  void aLowerRateMissesItsTargetWithoutFailingTheRun() {
    Outcome outcome = run(Unit.GCUPS, settings -> 24e12, "echo job 25000 GCUPS", speedUp(0.97), absolute(20_000));

    assertThat(outcome.cells())
        .endsWith("24,000 GCUPS", "25,000 GCUPS", "script", "0.960x", "0.97x: MISSED", "20,000 GCUPS: met");
    assertThat(outcome.failed()).isFalse();
  }

  @Test
  void theBaselineIsGivenTheSameSchedule() {
    String script = "test \"$*\" = '--warmups 3 --iterations 5 --iteration-ms 150 job' && echo job 1 s";

    assertThat(run(Unit.SECONDS, settings -> 1, script, speedUp(1), speedUp(2)).failed()).isFalse();
  }

  @Test
  void aWrongResultFailsTheRunAndMeetsNoTarget() {
    Measurement wrong =
        settings -> {
          Verify.close("output", 3, Double.NaN, 1, 0.1);
          return 1;
        };
    Outcome outcome = run(Unit.SECONDS, wrong, "echo job 1 s", speedUp(1), absolute(1));

    assertThat(outcome.failed()).isTrue();
    assertThat(Report.table(List.of(outcome)))
        .contains("FAILED", "wrong result: output[3] is NaN")
        .doesNotContain("met");
  }

  @Test
  void aBaselineThatFailsOrPrintsSomethingElseFailsTheRun() {
    for (String script : List.of("echo job 1 s; exit 1", "echo job 1 ms", "echo other 1 s", "echo job 0 s", "true")) {
      Outcome outcome = run(Unit.SECONDS, settings -> 1, script, speedUp(1), absolute(2));

      assertThat(outcome.failed()).as(script).isTrue();
      assertThat(outcome.cells()).as(script).endsWith("1 s", "FAILED", "script", "", "1x: unknown", "2 s: met");
    }
  }

  @Test
  void aBaselineThatCannotRunHereSaysWhyAndDoesNotFailTheRun() {
    Outcome outcome = run(Unit.SECONDS, settings -> 1, "echo no NumPy; exit 77", speedUp(1), speedUp(2));

    assertThat(outcome.failed()).isFalse();
    assertThat(Report.table(List.of(outcome))).contains("1x: unknown", "job's baseline skipped: no NumPy");
  }

  @Test
  void aSkippedWorkloadSaysWhyAndHasNoGpuTargetOnTheCpu() {
    Measurement absent =
        settings -> {
          throw new SkippedException("no data");
        };
    Outcome outcome = Row.workload("X1", "job", "", Unit.SECONDS, absent).onGpu(absolute(2), absolute(1)).run(CPU);

    assertThat(outcome.failed()).isFalse();
    assertThat(Report.table(List.of(outcome)))
        .isEqualTo("id  workload  Belay\nX1  job       skipped\n\njob skipped: no data");
  }

  @Test
  void withoutBaselinesNoneIsStarted() {
    ExternalBaseline failing = new ExternalBaseline("job", "script", () -> List.of("false"));
    Row row = Row.workload("X1", "job", "", Unit.SECONDS, settings -> 1).onCpu(failing, speedUp(1), absolute(2));
    Outcome outcome = row.run(new Settings(Device.cpu(), Effort.QUICK, false));

    assertThat(outcome.failed()).isFalse();
    assertThat(outcome.cells()).endsWith("1 s", "skipped", "script", "", "1x: unknown", "2 s: met");
  }

  @Test
  void lessMemoryIsBetter() {
    Outcome outcome = run(Unit.GIGABYTES, settings -> 1 / 5e8, "echo job 1 GB", absolute(2), absolute(0.25));

    assertThat(outcome.cells()).endsWith("0.5 GB", "1 GB", "script", "2.000x", "2 GB: met", "0.25 GB: not yet");
  }

  @Test
  void rowsThatShareAnExperimentRunItOnceAndShareItsFailure() {
    AtomicInteger runs = new AtomicInteger();
    Shared<Integer> sound = new Shared<>(settings -> 3 + runs.incrementAndGet());
    Shared<Integer> broken =
        new Shared<>(
            settings -> {
              throw new IllegalStateException("run " + runs.incrementAndGet());
            });

    assertThat(Reading.take(sound.figure(result -> result), CPU).speed()).hasValue(4);
    assertThat(Reading.take(sound.figure(result -> 1.0 / result), CPU).speed()).hasValue(0.25);
    assertThat(Reading.take(broken.figure(result -> 1), CPU).failed()).isTrue();
    assertThat(Reading.take(broken.figure(result -> 2), CPU).failed()).isTrue();
    assertThat(runs).hasValue(2);
  }

  private static Outcome run(Unit unit, Measurement belay, String script, Target required, Target goal) {
    ExternalBaseline baseline = new ExternalBaseline("job", "script", () -> List.of("sh", "-c", script, "sh"));
    return Row.workload("X1", "job", "", unit, belay).onCpu(baseline, required, goal).run(CPU);
  }
}
