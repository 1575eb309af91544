package dev.belay.benchmarks.workloads;

import dev.belay.Context;
import dev.belay.Device;
import dev.belay.Match;
import dev.belay.Normalization;
import dev.belay.Scope;
import dev.belay.Similarity;
import dev.belay.StringSet;
import dev.belay.benchmarks.checks.MongeElkanMatches;
import java.util.List;

/** The program that {@link Startup} times. It prints a line once it has its matches, and only then checks them. */
final class FirstMatch {
  static final String MATCHED = "matched";

  private static final List<String> LEFT = List.of("spinal cord", "Left Ventricle", "grey matter", "hair follicle");
  private static final List<String> RIGHT = List.of("Gray_Matter", "spinal chord", "ventricle, left", "optic nerve");
  private static final double THRESHOLD = 0.8;

  private FirstMatch() {}

  /** Takes the device's id. */
  public static void main(String[] arguments) {
    try (Context context = Context.open(Device.of(arguments[0]));
        Scope scope = context.scope()) {
      StringSet left = scope.strings(LEFT, Normalization.words());
      StringSet right = scope.strings(RIGHT, Normalization.words());
      List<Match> matches = scope.match(left, right, Similarity.mongeElkan().atLeast(THRESHOLD));
      System.out.println(MATCHED);
      MongeElkanMatches.verify(matches, LEFT, RIGHT, THRESHOLD);
    }
  }
}
