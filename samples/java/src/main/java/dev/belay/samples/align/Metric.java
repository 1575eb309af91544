package dev.belay.samples.align;

import dev.belay.Similarity;
import java.util.Arrays;
import java.util.Locale;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The similarities, by their names on the command line. */
enum Metric {
  MONGE_ELKAN(Similarity.mongeElkan()),
  LEVENSHTEIN(Similarity.levenshtein());

  private final Similarity similarity;

  Metric(Similarity similarity) {
    this.similarity = similarity;
  }

  Similarity similarity() {
    return similarity;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  static final class Converter implements ITypeConverter<Metric> {
    @Override
    public Metric convert(String name) {
      return Arrays.stream(values())
          .filter(metric -> metric.toString().equalsIgnoreCase(name))
          .findFirst()
          .orElseThrow(() -> new TypeConversionException("'" + name + "' is not one of " + Arrays.toString(values())));
    }
  }
}
