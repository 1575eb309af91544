package dev.belay.samples;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Draws an episode of {@link Balance} as SVG: the cart's position and the pole's angle, each between its limits. */
final class EpisodePlot {
  private static final int LEFT = 80;
  private static final int WIDTH = 610;
  private static final int HALF_HEIGHT = 70;

  private static final String PAGE =
      """
      <svg xmlns="http://www.w3.org/2000/svg" width="720" height="430" viewBox="0 0 720 430"
           font-family="sans-serif" font-size="13">
      <title>The winner's episode</title>
      <rect width="720" height="430" fill="white"/>
      %s%s<text x="80" y="400" text-anchor="middle">0</text>
      <text x="385" y="412" text-anchor="middle">step</text>
      <text x="690" y="400" text-anchor="middle">%d</text>
      </svg>
      """;

  private static final String PANEL =
      """
      <g transform="translate(0 %1$d)">
      <text x="80" y="-80">%2$s</text>
      <path d="M80 -70H690V70H80ZM80 0H690" fill="none" stroke="#bbb"/>
      <text x="72" y="-66" text-anchor="end">%3$s</text>
      <text x="72" y="4" text-anchor="end">0</text>
      <text x="72" y="74" text-anchor="end">-%3$s</text>
      <polyline fill="none" stroke="#0072b2" points="%4$s"/>
      </g>
      """;

  private EpisodePlot() {}

  /** Takes the cart's values at each step. */
  static String svg(List<float[]> path) {
    return format(
        PAGE,
        format(PANEL, 110, "the cart's position", "2.4 m", points(path, 0, Balance.MAX_X)),
        format(PANEL, 310, "the pole's angle", "12°", points(path, 1, Balance.MAX_ANGLE)),
        Balance.STEPS);
  }

  private static String points(List<float[]> path, int column, float limit) {
    return IntStream.range(0, path.size())
        .mapToObj(
            step -> {
              double x = LEFT + (double) WIDTH * step / Balance.STEPS;
              return format("%.1f,%.1f", x, -HALF_HEIGHT * path.get(step)[column] / limit);
            })
        .collect(joining(" "));
  }

  private static String format(String format, Object... arguments) {
    return String.format(Locale.ROOT, format, arguments);
  }
}
