package dev.belay.benchmarks.workloads;

import dev.belay.Device;
import dev.belay.Distance;
import dev.belay.ElementType;
import dev.belay.Matrix;
import dev.belay.Normalization;
import dev.belay.StringSet;
import dev.belay.benchmarks.checks.Verify;
import dev.belay.benchmarks.harness.Workload;
import dev.belay.reference.PlainStrings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;

/** The distances between two prepared sets of random strings, into an existing u8 matrix on the device. */
public abstract class LevenshteinMatrix extends Workload {
  private static final int GPU_STRINGS = 20_000;

  private final int cpuStrings;
  private final int shortest;
  private final int longest;

  private List<String> leftStrings;
  private List<String> rightStrings;
  private StringSet left;
  private StringSet right;
  private Matrix distances;

  /** Lengths 8 to 32: 20,000 a side on a GPU, 5,000 on the CPU. */
  public static class Words extends LevenshteinMatrix {
    /** For JMH. */
    public Words() {
      super(5_000, 8, 32);
    }
  }

  /** Length 100: 20,000 a side on a GPU, 2,000 on the CPU. */
  public static class Lines extends LevenshteinMatrix {
    /** For JMH. */
    public Lines() {
      super(2_000, 100, 100);
    }
  }

  LevenshteinMatrix(int cpuStrings, int shortest, int longest) {
    this.cpuStrings = cpuStrings;
    this.shortest = shortest;
    this.longest = longest;
  }

  @Override
  protected void prepare(SplittableRandom random) {
    leftStrings = strings(random, scope.context().device());
    rightStrings = strings(random, scope.context().device());
    left = scope.strings(leftStrings, Normalization.none());
    right = scope.strings(rightStrings, Normalization.none());
    distances = scope.zeros(ElementType.U8, left.size(), right.size());
  }

  /** Timed. */
  @Benchmark
  public void compare() {
    scope.distancesInto(distances, left, right, Distance.levenshtein());
    scope.await();
  }

  @Override
  protected double workPerCall(Device device) {
    SplittableRandom random = seededRandom();
    return letters(strings(random, device)) * letters(strings(random, device));
  }

  /**
   * Checking every pair would take the reference up to an hour. So it checks one pair in each row and each column, and
   * every pair that still holds the zero that the matrix began with.
   */
  @Override
  protected void verify() {
    byte[] all = distances.toByteArray();
    int count = rightStrings.size();
    List<Integer> sampled = new ArrayList<>(IntStream.range(0, count).boxed().toList());
    Collections.shuffle(sampled, new Random(count));
    IntStream.range(0, count).parallel().forEach(row -> verifyRow(all, row, sampled.get(row)));
  }

  private void verifyRow(byte[] all, int row, int sampledColumn) {
    int count = rightStrings.size();
    for (int column = 0; column < count; column++) {
      int actual = Byte.toUnsignedInt(all[row * count + column]);
      if (actual == 0 || column == sampledColumn) {
        verifyPair(leftStrings.get(row), rightStrings.get(column), actual);
      }
    }
  }

  private static void verifyPair(String from, String to, int actual) {
    int expected = PlainStrings.levenshtein(from, to);
    Verify.that(actual == expected, () -> "%s to %s is %d edits, not %d".formatted(from, to, actual, expected));
  }

  private List<String> strings(SplittableRandom random, Device device) {
    return RandomData.strings(random, device.isGpu() ? GPU_STRINGS : cpuStrings, shortest, longest);
  }

  private static double letters(List<String> strings) {
    return strings.stream().mapToLong(String::length).sum();
  }
}
