package dev.belay.apps.align;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Distinguishes IRIs that end in a serial number, such as BFO_0000040, from those that end in a name, such as
 * Boeing747. Serial numbers all look alike and carry no meaning, so they cannot serve as labels.
 */
final class SerialNumbers {
  /** This many names that differ only in their digits are taken as serial numbers, whatever their prefix. */
  private static final int MIN_SERIES = 20;

  private static final Pattern DIGITS = Pattern.compile("[0-9]+");
  private static final Pattern THREE_DIGITS = Pattern.compile("[0-9]{3}");
  private static final Pattern NO_LETTER = Pattern.compile("\\P{L}*");

  /** A name with no word (c_4101), with a zero-padded or long number (Term_007, NCI_C12345), or with a hash. */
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
