package dev.belay.apps.align;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Tells IRIs that end in a serial number, such as BFO_0000040, from those that end in a name, such as Boeing747. Serial
 * numbers are all alike and say nothing, so they cannot stand in for a label.
 */
final class SerialNumbers {
  /** So many names that differ only in their digits are a numbering, whatever the word before them. */
  private static final int MIN_SERIES = 20;

  private static final Pattern DIGITS = Pattern.compile("[0-9]+");
  private static final Pattern THREE_DIGITS = Pattern.compile("[0-9]{3}");
  private static final Pattern NO_LETTER = Pattern.compile("\\P{L}*");

  /** Has no word, as c_4101; pads its number or has a long one, as Term_007 and NCI_C12345; or holds a hash. */
  private static final Pattern SERIAL =
      Pattern.compile(
          "(?!.*\\p{L}{3}).*|\\p{L}*[_:.-]?\\p{L}?(0[0-9]+|[0-9]{5,})|(.*\\P{L})?[0-9a-f]{8,}(\\P{L}.*)?");

  private final Map<String, Long> seriesSizes;

  /** Takes the IRIs of one ontology. */
  SerialNumbers(List<String> iris) {
    seriesSizes = iris.stream().collect(groupingBy(SerialNumbers::seriesOf, counting()));
  }

  boolean isSerial(String iri) {
    String name = Iris.localName(iri);
    if (NO_LETTER.matcher(name).matches()) {
      return true;
    }
    boolean isInSeries = !Iris.oboId(iri).isEmpty() || seriesSizes.get(seriesOf(iri)) >= MIN_SERIES;
    return THREE_DIGITS.matcher(name).find() && (isInSeries || SERIAL.matcher(name).matches());
  }

  private static String seriesOf(String iri) {
    return DIGITS.matcher(iri).replaceAll("0");
  }
}
