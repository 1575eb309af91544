package dev.belay.apps.align;

import dev.belay.cli.Converters;
import java.nio.file.Path;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that say what to pair, and how to list the pairs: a mixin, for any command that matches two files. */
public final class Pairing {
  @Parameters(
      index = "0",
      paramLabel = "LEFT",
      converter = Converters.FileName.class,
      description = "An ontology, or a table of id<TAB>label rows.")
  private Path leftFile;

  @Parameters(
      index = "1",
      paramLabel = "RIGHT",
      converter = Converters.FileName.class,
      description = "The ontology or table to match it with.")
  private Path rightFile;

  @Option(names = "--synonyms", description = "Compares an ontology's oboInOwl synonyms and skos:altLabels too.")
  private boolean synonyms;

  @Option(
      names = "--best",
      paramLabel = "K",
      converter = Converters.Count.class,
      description = "For each left id, keeps the K best pairs that reach the threshold.")
  private Integer best;

  @Option(names = "--labels", description = "Adds the two labels that matched to each result.")
  private boolean withLabels;

  /** Returns the file whose ids come first in the results. */
  public Path leftFile() {
    return leftFile;
  }

  /** Returns the other file. */
  public Path rightFile() {
    return rightFile;
  }

  /** Returns whether an ontology's synonyms count as labels. */
  public boolean synonyms() {
    return synonyms;
  }

  /** Returns how many pairs each left id keeps, or null if no number was given. */
  public Integer best() {
    return best;
  }

  /** Returns a pair's line of the results. */
  public String row(Pair pair) {
    return withLabels ? PairTable.rowWithLabels(pair) : PairTable.row(pair);
  }

  boolean withLabels() {
    return withLabels;
  }
}
