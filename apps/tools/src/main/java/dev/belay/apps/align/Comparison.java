package dev.belay.apps.align;

import dev.belay.MatchQuery;
import dev.belay.Normalization;
import dev.belay.cli.Converters;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The flags that say when two labels are alike: a mixin, for any command that matches labels. */
public final class Comparison {
  @Option(
      names = "--metric",
      paramLabel = "METRIC",
      converter = Metric.Converter.class,
      description = "The similarity metric: one of ${COMPLETION-CANDIDATES} (default: ${DEFAULT-VALUE}).")
  private Metric metric;

  @Option(
      names = "--threshold",
      paramLabel = "SCORE",
      converter = Converters.Fraction.class,
      description = "The lowest score that counts as a match, from 0 to 1 (default: ${DEFAULT-VALUE}).")
  private double threshold = 0.8;

  @Option(
      names = "--normalize",
      paramLabel = "words|none",
      converter = NormalizationConverter.class,
      description = "words, the default, ignores case and punctuation; none compares labels as they are written.")
  private Normalization basis = Normalization.words();

  @Option(names = "--split-camel-case", description = "Reads leftAtrium as two words.")
  private boolean splitCamelCase;

  @Option(names = "--drop-accents", description = "Ignores the accents of Latin, Greek and Cyrillic letters.")
  private boolean dropAccents;

  @Option(names = "--sort-tokens", description = "Ignores the order of words.")
  private boolean sortTokens;

  /** Takes the metric that applies without the flag. */
  public Comparison(Metric defaultMetric) {
    metric = defaultMetric;
  }

  /** Returns the metric. */
  public Metric metric() {
    return metric;
  }

  /** Returns the lowest score that counts. */
  public double threshold() {
    return threshold;
  }

  /** Returns the query for every pair that reaches the threshold. */
  public MatchQuery query() {
    return metric.similarity().atLeast(threshold);
  }

  /** Returns what is done to labels before they are compared. */
  public Normalization normalization() {
    Normalization split = splitCamelCase ? basis.splittingCamelCase() : basis;
    Normalization plain = dropAccents ? split.droppingAccents() : split;
    return sortTokens ? plain.sortingTokens() : plain;
  }

  /** Returns whether everything but a label's words is ignored. */
  public boolean wordsOnly() {
    return basis.equals(Normalization.words());
  }

  static final class NormalizationConverter implements ITypeConverter<Normalization> {
    @Override
    public Normalization convert(String name) {
      return switch (name) {
        case "words" -> Normalization.words();
        case "none" -> Normalization.none();
        default -> throw new TypeConversionException("'" + name + "' is neither words nor none");
      };
    }
  }
}
