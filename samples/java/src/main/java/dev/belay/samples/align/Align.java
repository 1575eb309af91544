package dev.belay.samples.align;

import dev.belay.Context;
import dev.belay.Device;
import dev.belay.LimitException;
import dev.belay.Match;
import dev.belay.MatchQuery;
import dev.belay.Normalization;
import dev.belay.Scope;
import dev.belay.StringSet;
import dev.belay.samples.cli.Console;
import dev.belay.samples.cli.Converters;
import dev.belay.samples.cli.InputException;
import dev.belay.samples.cli.Sample;
import dev.belay.samples.table.Source;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Ontology matching: compares every label of one list with every label of another, and pairs off the best. */
@Command(
    name = "align",
    description = {
      "Pairs the ids of two tables, one to one, by the likeness of their labels.",
      "Prints rows of left-id<TAB>right-id<TAB>score. Case and punctuation are ignored."
    },
    footer = {
      "",
      "Tables may use tabs, commas or semicolons. A header that names the columns (id and label; left and right) is"
          + " optional. An id on several rows has several labels, of which the best counts."
    })
public final class Align implements Sample {
  @Parameters(
      index = "0",
      paramLabel = "LEFT",
      converter = Converters.FileName.class,
      description = "A table of id<TAB>label rows.")
  private Path leftFile;

  @Parameters(index = "1", paramLabel = "RIGHT", converter = Converters.FileName.class, description = "Another.")
  private Path rightFile;

  @Option(
      names = "--metric",
      paramLabel = "METRIC",
      converter = Metric.Converter.class,
      description = "One of ${COMPLETION-CANDIDATES} (default: ${DEFAULT-VALUE}).")
  private Metric metric = Metric.MONGE_ELKAN;

  @Option(
      names = "--threshold",
      paramLabel = "SCORE",
      converter = Converters.Fraction.class,
      description = "The lowest score that counts, from 0 to 1 (default: ${DEFAULT-VALUE}).")
  private double threshold = 0.8;

  @Option(
      names = "--reference",
      paramLabel = "FILE",
      converter = Converters.FileName.class,
      description = "The true pairs, as left-id<TAB>right-id rows, for precision, recall and F1.")
  private Path referenceFile;

  @Option(
      names = "--max-matches",
      paramLabel = "N",
      converter = Converters.Count.class,
      description = "Fails if more pairs than this reach the threshold (default: ${DEFAULT-VALUE}).")
  private int maxMatches = 20_000_000;

  @Override
  public boolean run(Device device, Console console) {
    Labels left = LabelTable.read(new Source(leftFile, console::warning));
    Labels right = LabelTable.read(new Source(rightFile, console::warning));
    Optional<Set<IdPair>> reference =
        Optional.ofNullable(referenceFile)
            .map(file -> ReferenceTable.read(new Source(file, console::warning), left, right));

    List<Match> alignment;
    try (Context context = Context.open(device)) {
      console.note("device: %s", device);
      long start = System.nanoTime();
      List<Match> candidates = findCandidates(context, left, right);
      alignment = Match.oneToOne(byId(candidates, left, right));
      console.note("time: %.3f s", (System.nanoTime() - start) / 1e9);
      console.note(
          "pairs: %d compared, %d at or above the threshold, %d selected",
          (long) left.texts().size() * right.texts().size(), candidates.size(), alignment.size());
    }

    for (Match match : alignment) {
      console.result("%s\t%s\t%.4f", left.id(match.left()), right.id(match.right()), match.score());
    }
    reference.ifPresent(truth -> report(Quality.of(idPairs(alignment, left, right), truth), console));
    return true;
  }

  private List<Match> findCandidates(Context context, Labels left, Labels right) {
    MatchQuery query = metric.similarity().atLeast(threshold).withMaxMatches(maxMatches);
    try (Scope scope = context.scope()) {
      StringSet leftSet = scope.strings(left.texts(), Normalization.words());
      StringSet rightSet = scope.strings(right.texts(), Normalization.words());
      try {
        return scope.match(leftSet, rightSet, query);
      } catch (LimitException e) {
        throw new InputException(e.getMessage() + " (the flags are --threshold and --max-matches)");
      }
    }
  }

  /** Matches index labels, but it is ids that must be used only once. */
  private static List<Match> byId(List<Match> matches, Labels left, Labels right) {
    return matches.stream()
        .map(match -> new Match(left.ownerOf(match.left()), right.ownerOf(match.right()), match.score()))
        .toList();
  }

  private static List<IdPair> idPairs(List<Match> alignment, Labels left, Labels right) {
    return alignment.stream().map(match -> new IdPair(left.id(match.left()), right.id(match.right()))).toList();
  }

  private static void report(Quality quality, Console console) {
    console.note("reference: %d pairs, %d of them found", quality.expected(), quality.correct());
    console.note("precision %.3f, recall %.3f, F1 %.3f", quality.precision(), quality.recall(), quality.f1());
  }
}
