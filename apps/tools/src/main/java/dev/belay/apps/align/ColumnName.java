package dev.belay.apps.align;

import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** What a header calls a column. One word of the name decides, as in "Class ID", "mouse_id" or "prefLabel". */
enum ColumnName {
  ID("id", "identifier", "iri", "uri", "curie", "code", "key"),
  /** The words of {@link #ID} that also name columns other than ids. */
  CODE("code", "key"),
  LABEL("label", "name", "title", "term", "text"),
  GROUP("group", "cluster", "block", "partition"),
  LEFT("left", "source", "subject"),
  RIGHT("right", "target", "object"),
  /** Other columns that records often have. */
  FIELD(
      "address", "author", "brand", "category", "city", "company", "country", "customer", "description", "email",
      "firm", "organisation", "organization", "phone", "price", "product", "street", "supplier", "surname", "vendor");

  /** The commonest names in other languages. These count only as a whole cell, since some are words of data too. */
  private static final Pattern FOREIGN =
      Pattern.compile(
          "(?iu)(vor|nach|familien|firmen|kunden)name|firma|stra(ß|ss)e|ort|stadt|bezeichnung|adres(se|s)?"
              + "|nom|pr[ée]nom|ville|société|libellé|nombre|apellidos?|direcci[óo]n|ciudad|empresa"
              + "|nome|cognome|sobrenome|indirizzo|città|endereço|cidade|(voor|achter)?naam|(woon)?plaats"
              + "|namn|navn|nimi|imię|nazwisko|nazwa|miasto|jméno|příjmení|soyadı?|şehir"
              + "|имя|фамилия|фио|название|адрес|город|όνομα|नाम"
              + "|名前|氏名|住所|会社名|姓名|名称|地址|城市|이름|성명|주소");

  private static final int MAX_WORDS = 3;
  private static final Pattern WORD_BREAK = Pattern.compile("[^\\p{L}]+|(?<=\\p{Ll})(?=\\p{Lu})");
  private static final Pattern DIGIT = Pattern.compile("\\p{Nd}");

  private final Set<String> words;

  ColumnName(String... words) {
    this.words = Set.of(words);
  }

  /** Most ids have a digit and most column names have none: "ID_0042" is data. */
  static boolean hasDigit(String cell) {
    return DIGIT.matcher(cell).find();
  }

  /** "Group ID" names the groups. */
  static boolean namesIds(String cell) {
    return ID.matches(cell) && !GROUP.matches(cell);
  }

  /** "Term ID" names the ids, and "Group name" the groups. */
  static boolean namesLabels(String cell) {
    return LABEL.matches(cell) && !ID.matches(cell) && !GROUP.matches(cell);
  }

  /** Whether a table of labels or records often has a column of this name. */
  static boolean isUsual(String cell) {
    return ID.matches(cell) || LABEL.matches(cell) || FIELD.matches(cell) || FOREIGN.matcher(cell).matches();
  }

  boolean matches(String cell) {
    String[] parts = WORD_BREAK.split(cell);
    return !hasDigit(cell)
        && parts.length <= MAX_WORDS
        && Arrays.stream(parts).anyMatch(part -> words.contains(part.toLowerCase(Locale.ROOT)));
  }
}
