package dev.belay.benchmarks.workloads;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Inputs. Numbers are uniform in [-1, 1), as in the baselines: on zeros a GPU draws less power and runs faster. */
final class RandomData {
  private RandomData() {}

  static float[] floats(SplittableRandom random, int count) {
    float[] values = new float[count];
    for (int i = 0; i < count; i++) {
      values[i] = (float) (2 * random.nextDouble() - 1);
    }
    return values;
  }

  static double[] doubles(SplittableRandom random, int count) {
    return random.doubles(count, -1, 1).toArray();
  }

  /** Strings of a to z. Both bounds on their length are inclusive. */
  static List<String> strings(SplittableRandom random, int count, int shortest, int longest) {
    return Stream.generate(() -> letters(random, random.nextInt(shortest, longest + 1))).limit(count).toList();
  }

  /** Makes {@code edits} random insertions, deletions and substitutions. The string must be longer than that. */
  static String edited(SplittableRandom random, String original, int edits) {
    StringBuilder text = new StringBuilder(original);
    for (int i = 0; i < edits; i++) {
      char letter = (char) random.nextInt('a', 'z' + 1);
      switch (random.nextInt(3)) {
        case 0 -> text.insert(random.nextInt(text.length() + 1), letter);
        case 1 -> text.deleteCharAt(random.nextInt(text.length()));
        default -> text.setCharAt(random.nextInt(text.length()), letter);
      }
    }
    return text.toString();
  }

  private static String letters(SplittableRandom random, int length) {
    return new String(random.ints(length, 'a', 'z' + 1).toArray(), 0, length);
  }
}
