package dev.belay.apps.evolve;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Draws a learning curve as SVG, with errors on a logarithmic scale. */
final class Plot {
  private static final int LEFT = 90;
  private static final int RIGHT = 690;
  private static final int TOP = 50;
  private static final int BOTTOM = 390;
  private static final int MAX_POINTS = 1000;
  private static final int MAX_TICKS = 8;
  private static final List<Integer> ROUND_DIGITS = List.of(1, 2, 5);

  /** The padding above and below the data, in decades. It also gives a flat curve a non-zero range. */
  private static final double MARGIN = 0.2;

  /** The two colours are from Okabe and Ito's palette, which the colour-blind can tell apart. */
  private static final String PAGE =
      """
      <svg xmlns="http://www.w3.org/2000/svg" width="720" height="450" viewBox="0 0 720 450"
           font-family="sans-serif" font-size="13">
      <title>Learning curve</title>
      <rect width="720" height="450" fill="white"/>
      <text x="90" y="30">mean squared error</text>
      <text x="360" y="30" fill="#0072b2">training</text>
      <text x="430" y="30" fill="#d55e00">validation</text>
      <text x="690" y="30" text-anchor="end">winner: generation %d</text>
      <text x="390" y="436" text-anchor="middle">generation</text>
      %s
      %s
      <polyline id="training" fill="none" stroke="#0072b2" points="%s"/>
      <polyline id="validation" fill="none" stroke="#d55e00" points="%s"/>
      <circle id="winner" cx="%.1f" cy="%.1f" r="5" fill="none" stroke="black"/>
      </svg>
      """;

  private final LearningCurve curve;

  // The logarithms of the errors at the bottom and the top.
  private final double low;
  private final double high;

  Plot(LearningCurve curve) {
    this.curve = curve;
    DoubleSummaryStatistics range =
        shownGenerations()
            .mapToObj(curve::scoreOf)
            .flatMapToDouble(score -> DoubleStream.of(score.training(), score.validation()))
            .map(Math::log10)
            .filter(Double::isFinite)
            .summaryStatistics();
    low = (range.getCount() > 0 ? range.getMin() : 0) - MARGIN;
    high = (range.getCount() > 0 ? range.getMax() : 0) + MARGIN;
  }

  String toSvg() {
    int winner = curve.winningGeneration();
    return format(
        PAGE,
        winner,
        generationTicks(),
        errorTicks(),
        points(Score::training),
        points(Score::validation),
        xOf(winner),
        yOf(curve.winningScore().validation()));
  }

  private String points(ToDoubleFunction<Score> error) {
    return shownGenerations()
        .mapToObj(at -> format("%.1f,%.1f", xOf(at), yOf(error.applyAsDouble(curve.scoreOf(at)))))
        .collect(joining(" "));
  }

  private IntStream shownGenerations() {
    int last = curve.generations();
    int stride = (last - 1) / MAX_POINTS + 1;
    return IntStream.rangeClosed(1, last)
        .filter(at -> (at - 1) % stride == 0 || at == last || at == curve.winningGeneration());
  }

  private String generationTicks() {
    int step =
        IntStream.iterate(1, power -> power * 10)
            .flatMap(power -> ROUND_DIGITS.stream().mapToInt(digit -> digit * power))
            .filter(candidate -> curve.generations() / candidate <= MAX_TICKS)
            .findFirst()
            .orElseThrow();
    String tick = "<path d=\"M%1$.1f %2$dV%3$d\" stroke=\"#ddd\"/>";
    String label = "<text x=\"%1$.1f\" y=\"%3$d\" dy=\"20\" text-anchor=\"middle\">%4$d</text>";
    return IntStream.iterate(0, at -> at <= curve.generations(), at -> at + step)
        .mapToObj(at -> format(tick + label, xOf(at), TOP, BOTTOM, at))
        .collect(joining("\n"));
  }

  private String errorTicks() {
    List<Integer> digits = (high - low) * ROUND_DIGITS.size() <= MAX_TICKS ? ROUND_DIGITS : List.of(1);
    int stride = (int) Math.ceil((high - low) / MAX_TICKS);
    String tick = "<path d=\"M%2$d %1$.1fH%3$d\" stroke=\"#ddd\"/>";
    String label = "<text x=\"%2$d\" y=\"%1$.1f\" dx=\"-8\" dy=\"4\" text-anchor=\"end\">%4$s</text>";
    return IntStream.iterate((int) Math.floor(low), power -> power <= high, power -> power + stride)
        .boxed()
        .flatMap(power -> digits.stream().map(digit -> BigDecimal.valueOf(digit, -power)))
        .filter(error -> Math.log10(error.doubleValue()) >= low && Math.log10(error.doubleValue()) <= high)
        .map(error -> format(tick + label, yOf(error.doubleValue()), LEFT, RIGHT, shortForm(error)))
        .collect(joining("\n"));
  }

  private double xOf(int generation) {
    return LEFT + (double) (RIGHT - LEFT) * generation / curve.generations();
  }

  /** Zero is drawn at the bottom edge, and an error that is not finite at the top. */
  private double yOf(double error) {
    double height = Double.isFinite(error) ? Math.max(0, (Math.log10(error) - low) / (high - low)) : 1;
    return BOTTOM - (BOTTOM - TOP) * height;
  }

  private static String shortForm(BigDecimal error) {
    return Math.abs(error.scale()) <= 6 ? error.toPlainString() : error.toString();
  }

  private static String format(String format, Object... arguments) {
    return String.format(Locale.ROOT, format, arguments);
  }
}
