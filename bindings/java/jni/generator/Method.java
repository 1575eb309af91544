import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** One function as a method of {@code Native}: its Java half, its C++ half, and the row that joins them. */
final class Method {
  /** Says why a function can have no method. */
  static final class UnsupportedType extends Exception {
    private static final long serialVersionUID = 1;

    UnsupportedType(String type) {
      super("there is no conversion for " + type);
    }
  }

  private static final Map<String, String> DESCRIPTORS =
      Map.of(
          "void", "V", "boolean", "Z", "byte", "B", "char", "C", "int", "I", "long", "J", "float", "F", "double", "D",
          "Object", "Ljava/lang/Object;", "String", "Ljava/lang/String;");

  private final Declarations.Function function;
  private final String name;
  private final Map<String, Input> inputs = new LinkedHashMap<>();
  private final List<String> locals = new ArrayList<>();
  private final List<String> arguments = new ArrayList<>();
  private Output output = Output.NONE;

  Method(Declarations.Function function, Declarations api) throws UnsupportedType {
    this.function = function;
    this.name = Names.unprefixed(function.name());
    List<Declarations.Variable> rest = new ArrayList<>(function.parameters());
    while (!rest.isEmpty()) {
      Declarations.Variable parameter = rest.remove(0);
      String type = parameter.type();
      boolean isPointer = type.endsWith("*");
      if ("JNIEnv*".equals(type)) {
        arguments.add("env");
      } else if (isDestroy()) {
        addInput(parameter.name(), Input.id(type));
      } else if (isPointer && !type.startsWith("const ") && rest.isEmpty()) {
        setOutput(Input.pointee(type), api);
      } else if (isPointer && type.startsWith("const ") && !rest.isEmpty() && isCount(rest.get(0))) {
        rest.remove(0);
        addInput(parameter.name(), require(Input.of(Input.pointee(type) + "[]", api), "an array at " + type));
      } else {
        addInput(parameter.name(), require(Input.of(type, api), type));
      }
    }
  }

  String java() {
    List<String> parameters = new ArrayList<>();
    List<String> values = new ArrayList<>();
    StringBuilder fences = new StringBuilder();
    inputs.forEach((parameter, input) -> {
      String javaName = Names.member(parameter);
      parameters.add(input.javaType() + " " + javaName);
      input.values().forEach(value -> values.add(value.expression().replace("$name", javaName)));
      if (input.isTakenApart() && !input.javaType().startsWith("Structs.")) {
        fences.append("      Reference.reachabilityFence(").append(javaName).append(");\n");
      }
    });
    String call = output.toJava().formatted("belay_%s(%s)".formatted(name, String.join(", ", values)));
    String statement = (output == Output.NONE ? "" : "return ") + call + ";";
    return """
          static %s %s(%s) {
            %s
          }

          private static native %s belay_%s(%s);
        """
        .formatted(
            output.javaType(),
            Names.member(name),
            String.join(", ", parameters),
            fences.isEmpty() ? statement : "try {\n      %s\n    } finally {\n%s    }".formatted(statement, fences),
            output.nativeType(),
            name,
            String.join(", ", nativeParameters(false)));
  }

  String entry() {
    List<String> parameters = new ArrayList<>(List.of("JNIEnv* env", "jclass"));
    parameters.addAll(nativeParameters(true));
    String callee = (function.name().equals(name) ? "adapters::" : "") + function.name();
    return """
        %s JNICALL %s(%s) noexcept {
          try {
        %s    %s(%s(%s));
            return %s;
          } catch (...) {
            raise_current(env);
            return %s;
          }
        }
        """
        .formatted(
            jniType(output.nativeType()),
            name,
            String.join(", ", parameters),
            locals.stream().map(local -> "    " + local + "\n").collect(joining()),
            isDestroy() ? "belay_error_destroy" : "throw_if_failed",
            callee,
            String.join(", ", arguments),
            output.toNative(),
            output == Output.NONE ? "" : "{}");
  }

  String row() {
    String parameters = nativeTypes().stream().map(Method::descriptor).collect(joining());
    return "    {\"belay_%1$s\", \"(%2$s)%3$s\", reinterpret_cast<void*>(&%1$s)},\n"
        .formatted(name, parameters, descriptor(output.nativeType()));
  }

  /**
   * A destroy function takes an id, since the wrapper may have been collected. It ignores errors, since the context may
   * be closed.
   */
  private boolean isDestroy() {
    return name.endsWith("_destroy");
  }

  private void addInput(String parameter, Input input) {
    inputs.put(parameter, input);
    locals.add(input.declare(parameter));
    arguments.add(input.arguments().replace("$name", parameter));
  }

  private void setOutput(String type, Declarations api) throws UnsupportedType {
    output = require(Output.of(type, api), type);
    locals.add(type + " returned{};");
    if (api.structs.containsKey(type) && "size".equals(api.structs.get(type).get(0).name())) {
      locals.add("returned.size = sizeof returned;");
    }
    arguments.add("&returned");
  }

  private List<String> nativeTypes() {
    return inputs.values().stream().flatMap(input -> input.values().stream()).map(Input.Value::javaType).toList();
  }

  private List<String> nativeParameters(boolean inCpp) {
    List<String> types = nativeTypes();
    List<String> names = new ArrayList<>();
    inputs.forEach((parameter, input) -> names.addAll(input.valueNames(parameter)));
    return IntStream.range(0, types.size())
        .mapToObj(i -> (inCpp ? jniType(types.get(i)) : types.get(i)) + " " + names.get(i))
        .toList();
  }

  private static boolean isCount(Declarations.Variable parameter) {
    return "uint64_t".equals(parameter.type()) && parameter.name().matches("bytes|(\\w+_)?count");
  }

  private static <T> T require(Optional<T> conversion, String type) throws UnsupportedType {
    return conversion.orElseThrow(() -> new UnsupportedType(type));
  }

  private static String descriptor(String javaType) {
    return javaType.endsWith("[]") ? "[" + descriptor(javaType.substring(0, javaType.length() - 2))
                                   : DESCRIPTORS.getOrDefault(javaType, "Ldev/belay/" + javaType + ";");
  }

  private static String jniType(String javaType) {
    if (javaType.matches("[a-z]+(\\[])?")) {
      return "void".equals(javaType) ? javaType : "j" + javaType.replace("[]", "Array");
    }
    return javaType.endsWith("[]") ? "jobjectArray" : "jobject";
  }
}
