package dev.belay.apps.dedupe;

import dev.belay.Context;
import dev.belay.Device;
import dev.belay.Join;
import dev.belay.RecordField;
import dev.belay.Scope;
import dev.belay.StringSet;
import dev.belay.apps.align.ColumnChoice;
import dev.belay.apps.align.Comparison;
import dev.belay.apps.align.Metric;
import dev.belay.apps.align.PairTable;
import dev.belay.apps.align.Progress;
import dev.belay.apps.align.Records;
import dev.belay.apps.table.Source;
import dev.belay.cli.Console;
import dev.belay.cli.Converters;
import dev.belay.cli.Program;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Finds the records of one table that stand for the same thing. */
@Command(
    name = "dedupe",
    description = {
      "Groups the similar records of a table. By default it compares every column except the id.",
      "Prints id<TAB>cluster for every record, in the file's order. Clusters are numbered from 1."
    },
    footer = {"", "Two records are in one cluster if a chain of pairs that reach the threshold links them."})
public final class Dedupe implements Program {
  @Parameters(paramLabel = "FILE", converter = Converters.FileName.class, description = "A table of records.")
  private Path file;

  @Mixin private Comparison comparison = new Comparison(Metric.LEVENSHTEIN);
  @Mixin private ColumnChoice columns;

  @Override
  public boolean run(Device device, Console console) {
    Records records = Records.read(new Source(file, console::warning), columns);
    console.note("columns: %s", records.description());
    int[] clusters = cluster(records, device, console);
    for (int i = 0; i < clusters.length; i++) {
      console.resultWriter().print(PairTable.idCell(records.ids().get(i)) + '\t' + (clusters[i] + 1) + '\n');
    }

    int[] sizes = new int[clusters.length];
    IntStream.of(clusters).forEach(cluster -> sizes[cluster]++);
    IntSummaryStatistics used = IntStream.of(sizes).filter(size -> size > 0).summaryStatistics();
    console.note(
        "records: %d in %d clusters, of which the largest has %d", used.getSum(), used.getCount(), used.getMax());
    return true;
  }

  private int[] cluster(Records records, Device device, Console console) {
    try (Context context = Context.open(device);
        Scope scope = context.scope()) {
      console.note("device: %s", device);
      long start = System.nanoTime();
      DistinctRecords distinct = new DistinctRecords(context, records, comparison.normalization());
      List<RecordField> fields = new ArrayList<>();
      for (Records.Column column : records.fields()) {
        StringSet texts = scope.strings(distinct.textsIn(column), comparison.normalization());
        fields.add(RecordField.of(texts).weighted(column.weight()));
      }
      Join join = scope.joinRecordsWithin(fields, comparison.query());
      Links links = new Links(distinct.size());
      new Progress(console, System::nanoTime).follow(join, links::add);
      console.note("time: %.3f s", (System.nanoTime() - start) / 1e9);
      console.note("pairs: %d matched, of %d distinct records", join.matchCount(), distinct.size());
      return distinct.clustersOfRows(links.clusters());
    }
  }
}
