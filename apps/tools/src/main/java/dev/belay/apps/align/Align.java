package dev.belay.apps.align;

import dev.belay.Context;
import dev.belay.Device;
import dev.belay.LimitException;
import dev.belay.Match;
import dev.belay.MatchQuery;
import dev.belay.apps.table.Source;
import dev.belay.cli.Console;
import dev.belay.cli.Converters;
import dev.belay.cli.InputException;
import dev.belay.cli.OutputFile;
import dev.belay.cli.Program;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Ontology matching: compares every label of one side with every label of another, and pairs off the best. */
@Command(
    name = "align",
    description = {
      "Pairs the classes of two ontologies, or the ids of two tables, one to one by label similarity.",
      "Prints rows of left-id<TAB>right-id<TAB>score. A class's id is its IRI."
    },
    footer = {
      "",
      "Ontologies are RDF/XML, Turtle, OWL/XML or OBO, gzipped or not. Nothing is fetched, imports included.",
      "Tables may use tabs, commas or semicolons. A header that names the columns (id, label and group; left and right)"
          + " is optional. An id on several rows has several labels, and its best match counts."
    })
public final class Align implements Program {
  private static final String MATCH_LIMIT_FLAGS = " (the flags are --threshold, --best and --max-matches)";

  private static final Pattern SSSOM_NAME = Pattern.compile("(?i)\\bsssom\\.tsv$");
  private static final Pattern TABLE_NAME = Pattern.compile("(?i)\\.(tsv|csv|txt|xlsx?)$");

  @Mixin private Pairing pairing;

  @Mixin private Comparison comparison = new Comparison(Metric.MONGE_ELKAN);

  @Mixin private ColumnChoice columns;

  @Option(names = "--properties", description = "Also matches an ontology's properties, not only its classes.")
  private boolean properties;

  @Option(names = "--groups", description = "Compares only rows that have the same value in a third column.")
  private boolean groups;

  @Option(names = "--all", description = "Keeps every pair that reaches the threshold, not only one per id.")
  private boolean all;

  @Option(
      names = "--reference",
      paramLabel = "FILE",
      converter = Converters.FileName.class,
      description = "Reports precision, recall and F1 against these pairs: an OAEI alignment, SSSOM, or two ids a row.")
  private Path referenceFile;

  @Option(
      names = "--output",
      paramLabel = "FILE",
      converter = Converters.FileName.class,
      description = "Also writes the results: as SSSOM if FILE ends in .sssom.tsv, else in the OAEI Alignment format.")
  private Path outputFile;

  @Option(
      names = "--max-matches",
      paramLabel = "N",
      converter = Converters.Count.class,
      description = "Fails if more than N pairs of labels match (default: ${DEFAULT-VALUE}).")
  private int maxMatches = 20_000_000;

  @Override
  public boolean run(Device device, Console console) {
    // Check the flags and read all inputs before the join, which may take long.
    if (all && pairing.best() != null) {
      throw new InputException("--all and --best exclude each other");
    }
    Optional<OutputFile> output = Optional.ofNullable(outputFile).map(this::checkedOutput);
    LabelReader reader = new LabelReader(pairing.synonyms(), groups, comparison.wordsOnly(), properties);
    Source leftSource = new Source(pairing.leftFile(), console::warning);
    Source rightSource = new Source(pairing.rightFile(), console::warning);
    Labels left = reader.read(leftSource, columns.left());
    Labels right = reader.read(rightSource, columns.right());
    if (groups) {
      warnOfUnsharedGroups(leftSource, left.groupsNotIn(right));
      warnOfUnsharedGroups(rightSource, right.groupsNotIn(left));
    }
    Optional<Set<IdPair>> reference =
        Optional.ofNullable(referenceFile)
            .map(file -> Reference.read(new Source(file, console::warning), new Sides(left, right)));

    List<Pair> pairs = align(new Aligner(left, right, comparison.normalization(), columns.weights()), device, console);

    for (Pair pair : pairs) {
      console.resultWriter().print(pairing.row(pair));
    }
    reference.ifPresent(truth -> report(Quality.of(pairs, truth), console));
    output.ifPresent(file -> file.replaceWith(out -> write(out, left, right, pairs)));
    return true;
  }

  private void write(Writer out, Labels left, Labels right, List<Pair> pairs) throws IOException {
    if (isSssom(outputFile)) {
      SssomWriter.write(out, pairs, pairing.withLabels());
    } else {
      AlignmentWriter.Head head = new AlignmentWriter.Head(left.ontology(), right.ontology(), isOneToOne());
      AlignmentWriter.write(out, head, pairs, pairing.withLabels());
    }
  }

  private static boolean isSssom(Path file) {
    return SSSOM_NAME.matcher(file.toString()).find();
  }

  private boolean isOneToOne() {
    return !all && pairing.best() == null;
  }

  private OutputFile checkedOutput(Path file) {
    if (TABLE_NAME.matcher(file.toString()).find() && !isSssom(file)) {
      throw new InputException(
          file + ": --output writes RDF, or SSSOM to NAME.sssom.tsv; for a plain table, redirect the standard output");
    }
    Stream<Path> inputs = Stream.of(pairing.leftFile(), pairing.rightFile(), referenceFile);
    return OutputFile.of(file, inputs.filter(Objects::nonNull).toList());
  }

  /** Groups are text, and a spreadsheet may have turned "1" into "1.0" in one file only. */
  private static void warnOfUnsharedGroups(Source source, List<String> unshared) {
    if (!unshared.isEmpty()) {
      String others = unshared.size() > 1 ? " (and lacks " + (unshared.size() - 1) + " more)" : "";
      source.warn(
          "the other side has no group " + Source.quote(unshared.get(0)) + others + ", so those rows match nothing");
    }
  }

  private List<Pair> align(Aligner aligner, Device device, Console console) {
    MatchQuery query = comparison.query().withMaxMatches(maxMatches);
    int best = Objects.requireNonNullElse(pairing.best(), Aligner.ALL);
    try (Context context = Context.open(device)) {
      console.note("device: %s", device);
      long start = System.nanoTime();
      Progress progress = new Progress(console, System::nanoTime);
      List<Match> found = aligner.find(context, query, best, progress);
      List<Match> kept = isOneToOne() ? aligner.oneToOne(found) : found;
      console.note("time: %.3f s", (System.nanoTime() - start) / 1e9);
      console.note("pairs: %d compared, %d matched, %d selected", aligner.comparisons(), found.size(), kept.size());
      return aligner.pairs(kept);
    } catch (LimitException e) {
      throw new InputException(e.getMessage() + MATCH_LIMIT_FLAGS);
    } catch (OutOfMemoryError e) {
      throw new InputException(
          "the matches do not fit Java's heap; raise --threshold, use --best, or set JDK_JAVA_OPTIONS=-Xmx<size>");
    }
  }

  private static void report(Quality quality, Console console) {
    console.note("reference: %d pairs, %d of them found", quality.expected(), quality.correct());
    console.note("precision %.3f, recall %.3f, F1 %.3f", quality.precision(), quality.recall(), quality.f1());
  }
}
