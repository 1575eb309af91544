package dev.belay.benchmarks.harness;

import static java.util.stream.Collectors.joining;

import dev.belay.Device;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lays out what the benchmarks print. */
public final class Report {
  private Report() {}

  /** Names the device and the method. */
  public static String heading(Settings settings) {
    Device device = settings.device();
    Effort effort = settings.effort();
    return "Belay on %s; %s; %s host threads; Java %s%nMedians of %s iterations of %s ms, after %s to warm up."
        .formatted(
            device,
            device.details(),
            Runtime.getRuntime().availableProcessors(),
            Runtime.version(),
            effort.iterations(),
            effort.iterationTime().toMillis(),
            effort.warmups());
  }

  /** Returns the closing table, then the reason for each figure that is absent. */
  public static String table(List<Outcome> outcomes) {
    String table = align(Outcome.COLUMNS, outcomes.stream().map(Outcome::cells).toList());
    String notes = outcomes.stream().flatMap(Outcome::notes).collect(joining("\n"));
    return notes.isEmpty() ? table : table + "\n\n" + notes;
  }

  /** Returns what each row is called and what it times. */
  public static String listing(List<Row> rows) {
    return align(
        List.of("id", "workload", "what is timed"),
        rows.stream().map(row -> List.of(row.id(), row.name(), row.description())).toList());
  }

  /** Leaves out the columns that are empty in every line. */
  private static String align(List<String> titles, List<List<String>> lines) {
    int[] widths = IntStream.range(0, titles.size()).map(column -> width(titles, lines, column)).toArray();
    return Stream.concat(Stream.of(titles), lines.stream()).map(cells -> pad(cells, widths)).collect(joining("\n"));
  }

  private static int width(List<String> titles, List<List<String>> lines, int column) {
    int widest = lines.stream().mapToInt(cells -> cells.get(column).length()).max().orElse(0);
    return widest == 0 ? 0 : Math.max(widest, titles.get(column).length());
  }

  private static String pad(List<String> cells, int[] widths) {
    return IntStream.range(0, widths.length)
        .filter(column -> widths[column] > 0)
        .mapToObj(column -> cells.get(column) + " ".repeat(widths[column] - cells.get(column).length()))
        .collect(joining("  "))
        .stripTrailing();
  }
}
