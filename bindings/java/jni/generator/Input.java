import static java.util.Map.entry;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * How one parameter goes from Java to C. Java takes it apart into primitives and arrays, so that the glue reads no Java
 * field, and the glue reassembles it.
 *
 * @param javaType the type that the rest of the library passes
 * @param values what crosses JNI
 * @param local the C++ declaration of the parameter, in which {@code $name} is its name and {@code $values} the values
 * @param arguments what the C function is given
 */
record Input(String javaType, List<Value> values, String local, String arguments) {
  /** A Java expression, in which {@code $name} is the parameter. */
  record Value(String javaType, String expression) {}

  /** The classes that own a handle, or a struct that holds one, where they do not have the C type's name. */
  private static final Map<String, String> WRAPPERS =
      Map.of(
          "belay_stream", "DeviceStream",
          "belay_buffer", "DeviceBuffer",
          "belay_module", "KernelModule",
          "belay_span", "BufferView",
          "belay_view", "MatrixView",
          "belay_batch", "MatrixBatch");

  private static final String HOST_ARRAY =
      "Object .array, boolean .isNio, int .type.code, int .layout, long .offset, long .count, long .lineLength";

  /** The types that hold pointers, each with its class in parameters.h. A pointer with its count is {@code T[]}. */
  private static final Map<String, Input> BY_HAND =
      Map.ofEntries(
          entry("const char*", converted("byte[]", "Array<char>", "byte[]")),
          entry("const uint64_t*", converted("long[]", "Array<uint64_t>", "long[]")),
          entry("double[]", packed("double", "double", "Checks.bits")),
          entry("belay_view[]", packed("belay_view", "MatrixView", "MatrixView.pack")),
          entry("void[]", counted("byte[]", "Array<char>", "byte[]")),
          entry("belay_source", converted("HostArray", "Source", HOST_ARRAY)),
          entry("belay_sink", converted("HostArray", "Sink", HOST_ARRAY)),
          entry(
              "belay_expression",
              converted("FlatExpr", "Expression", "long[] .words, int .nodeCount, int .operandCount")),
          entry("const belay_mlp*", converted("Mlp", "Mlp", "int .inputs, long[] .words, int .precision")),
          entry(
              "const belay_module_options*",
              converted(
                  "ModuleSource.Options",
                  "ModuleOptions",
                  "byte[] .name(), int .checks(), int .flags(), long .timeLimit(), int[] .kinds(), "
                      + "byte[][] .texts()")),
          entry("belay_argument[]", counted("FlatArguments", "Arguments", "long[] .words, int .count, byte[] .data")),
          entry("belay_part_source[]", counted("PackedParts", "Parts", "Object[] .arrays, long[] .words")),
          entry("belay_string[]", counted("PackedStrings", "Strings", "char[] .text, int[] .lengths")),
          entry("belay_record_field[]", packed("belay_record_field", "RecordField", "RecordField.pack")),
          entry("belay_hit_list", id("belay_hit_list")),
          entry("belay_match_list", id("belay_match_list")),
          entry("belay_profile", id("belay_profile")),
          entry("jobject", new Input("Callback", values("Callback"), "jobject $name = $values;", "$name")),
          entry("jintArray", new Input("int[]", values("int[]"), "jintArray $name = $values;", "$name")));

  static Optional<Input> of(String type, Declarations api) {
    if (BY_HAND.containsKey(type)) {
      return Optional.of(BY_HAND.get(type));
    }
    if (type.endsWith("[]")) {
      return array(type.substring(0, type.length() - 2), api);
    }
    if (api.isHandle(type)) {
      return Optional.of(new Input(wrapper(type), values("long .id"), fromWords(type), "$name"));
    }
    if (type.startsWith("const ") && type.endsWith("*")) {
      return Struct.of(pointee(type), api).map(struct -> struct(struct, "&$name"));
    }
    String cast = "const auto $name = static_cast<" + type + ">($values);";
    return Scalar.of(type, api)
        .map(scalar -> new Input(scalar.javaType, values(scalar.javaType), cast, "$name"))
        .or(() -> Struct.of(type, api).map(struct -> struct(struct, "$name")));
  }

  /** For a handle that has no wrapper, or whose wrapper may have been collected. */
  static Input id(String type) {
    return new Input("long", values("long"), fromWords(type), "$name");
  }

  static String pointee(String pointer) {
    return pointer.replaceAll("^const |\\*$", "");
  }

  /** Returns whether the parameter crosses only in parts, so that JNI does not keep it reachable. */
  boolean isTakenApart() {
    return !"$name".equals(values.get(0).expression());
  }

  /** Returns the names of the values, for a parameter of this name. */
  List<String> valueNames(String name) {
    return IntStream.range(0, values.size()).mapToObj(index -> name + "_" + index).toList();
  }

  String declare(String name) {
    return local.replace("$name", name).replace("$values", String.join(", ", valueNames(name)));
  }

  /** A struct that holds a handle comes as its wrapper, which has the record in a field and keeps the handle open. */
  private static Input struct(Struct struct, String argument) {
    List<String> words = struct.words(struct.holdsHandle() ? "$name.struct" : "$name");
    return new Input(
        struct.holdsHandle() ? wrapper(struct.name) : struct.javaType(),
        words.stream().map(word -> new Value("long", word)).toList(),
        fromWords(struct.name),
        argument);
  }

  private static Optional<Input> array(String element, Declarations api) {
    if (api.isHandle(element)) {
      return Optional.of(packed(element, wrapper(element), "DeviceObject.ids"));
    }
    return Struct.of(element, api)
        .filter(struct -> !struct.holdsHandle())
        .map(struct -> packed(element, struct.javaType(), struct.javaType() + ".pack"));
  }

  private static Input packed(String element, String javaElement, String pack) {
    return new Input(
        javaElement + "[]",
        List.of(new Value("long[]", pack + "($name)")),
        "const Array<" + element + "> $name(env, $values);",
        "$name.get(), $name.size()");
  }

  private static Input converted(String javaType, String converter, String values) {
    return new Input(javaType, values(values), converter + " $name(env, $values);", "$name.get()");
  }

  private static Input counted(String javaType, String converter, String values) {
    return new Input(javaType, values(values), converter + " $name(env, $values);", "$name.get(), $name.size()");
  }

  /** Reads a list of Java types, each with the path to its value within the parameter unless it is the parameter. */
  private static List<Value> values(String list) {
    return Arrays.stream(list.split(", "))
        .map(item -> item.split(" "))
        .map(parts -> new Value(parts[0], "$name" + (parts.length > 1 ? parts[1] : "")))
        .toList();
  }

  private static String wrapper(String type) {
    return WRAPPERS.getOrDefault(type, Names.type(type));
  }

  private static String fromWords(String type) {
    return "const auto $name = from_words<" + type + ">($values);";
  }
}
