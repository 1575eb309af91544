package dev.belay.apps.align;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The flags' choice of one table's columns. The table's header decides whatever they leave unset.
 *
 * @param id the name of the column of ids
 * @param fields the names of the columns to compare
 * @param hasHeader whether a first row that could be either is a header or data
 */
public record NamedColumns(Optional<String> id, List<String> fields, Optional<Boolean> hasHeader) {
  private static final Pattern WORD_BREAK = Pattern.compile("[\\h\\v_-]");

  /** Returns every name. */
  List<String> names() {
    return Stream.concat(id.stream(), fields.stream()).distinct().toList();
  }

  /** Two tables may spell one name as "First Name" and first_name. */
  static boolean isSameName(String name, String cell) {
    return WORD_BREAK.matcher(name).replaceAll("").equalsIgnoreCase(WORD_BREAK.matcher(cell).replaceAll(""));
  }
}
