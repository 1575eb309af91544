import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the headers declare. This reads the few forms that the C API's headers use, and is not a C parser. */
final class Declarations {
  private static final Pattern COMMENT = Pattern.compile("/\\*.*?\\*/|//[^\n]*", Pattern.DOTALL);
  private static final Pattern DIRECTIVE = Pattern.compile("^#.*", Pattern.MULTILINE);
  private static final Pattern ENUMERATION = Pattern.compile("(?:typedef int32_t (\\w+); )?enum \\{([^}]*)};");
  private static final Pattern STRUCT = Pattern.compile("typedef struct (\\w+) \\{([^{}]*)} \\1;");
  private static final Pattern FUNCTION = Pattern.compile("belay_error\\* (\\w+)\\(([^)]*)\\);");
  private static final Pattern VARIABLE = Pattern.compile("(.+) (\\w+)(?:\\[(\\d+)])?");
  private static final Pattern ENUMERATOR = Pattern.compile("BELAY_(\\w+) = (.+)");

  /** A parameter or a member. The length is 0 unless it is an array. */
  record Variable(String type, String name, int length) {}

  /** A function that returns a {@code belay_error*}. */
  record Function(String name, List<Variable> parameters) {}

  /** The type is null for flags. Names and values are without their {@code BELAY_}. */
  record Enumeration(String type, Map<String, String> values) {}

  final List<Enumeration> enumerations = new ArrayList<>();
  final Map<String, List<Variable>> structs = new LinkedHashMap<>();

  /** By name, without any {@code belay_}. So an adapter replaces the C function of its name that was read earlier. */
  final Map<String, Function> functions = new LinkedHashMap<>();

  void read(Path header) throws IOException {
    String code = COMMENT.matcher(Files.readString(header)).replaceAll(" ").replaceAll("\\\\\\R", " ");
    String text = DIRECTIVE.matcher(code).replaceAll("").replaceAll("\\s+", " ");
    for (Matcher found = ENUMERATION.matcher(text); found.find(); ) {
      enumerations.add(new Enumeration(found.group(1), enumerators(found.group(2))));
    }
    for (Matcher found = STRUCT.matcher(text); found.find(); ) {
      structs.put(found.group(1), variables(found.group(2), ";"));
    }
    for (Matcher found = FUNCTION.matcher(text); found.find(); ) {
      functions.put(Names.unprefixed(found.group(1)), new Function(found.group(1), variables(found.group(2), ",")));
    }
  }

  boolean isEnumeration(String type) {
    return enumerations.stream().anyMatch(enumeration -> type.equals(enumeration.type()));
  }

  boolean isHandle(String type) {
    return List.of(new Variable("uint64_t", "id", 0)).equals(structs.get(type));
  }

  private static Map<String, String> enumerators(String list) {
    Map<String, String> values = new LinkedHashMap<>();
    for (Matcher item : items(list, ",", ENUMERATOR)) {
      values.put(item.group(1), item.group(2).replace("BELAY_", ""));
    }
    return values;
  }

  private static List<Variable> variables(String list, String separator) {
    List<Variable> variables = new ArrayList<>();
    for (Matcher item : items(list, separator, VARIABLE)) {
      int length = item.group(3) == null ? 0 : Integer.parseInt(item.group(3));
      variables.add(new Variable(item.group(1), item.group(2), length));
    }
    return variables;
  }

  private static List<Matcher> items(String list, String separator, Pattern form) {
    return Arrays.stream(list.split(separator))
        .map(String::strip)
        .filter(item -> !item.isEmpty() && !"void".equals(item))
        .map(item -> match(item, form))
        .toList();
  }

  private static Matcher match(String item, Pattern form) {
    Matcher matcher = form.matcher(item);
    if (!matcher.matches()) {
      throw new IllegalArgumentException("'%s' in a header does not have the form %s".formatted(item, form));
    }
    return matcher;
  }
}
