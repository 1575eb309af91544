import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Derives both sides of JNI from the C API's headers.
 *
 * <p>Usage: {@code Generate JAVA_FOLDER CPP_FILE HEADER... adapters.h}
 */
final class Generate {
  private static final String BANNER = "// Generated from the C API's headers by bindings/java/jni/generator.\n";

  /** The enumerations that Java needs by name, and has no public type for. */
  private static final Set<String> ENUMS = Set.of("belay_op", "belay_reduction", "belay_mutation_kind");

  private final Declarations api;
  private final List<Struct> structs;
  private final List<Method> methods = new ArrayList<>();
  private final StringBuilder omissions = new StringBuilder();

  private Generate(Declarations api) {
    this.api = api;
    this.structs = api.structs.keySet().stream().flatMap(name -> Struct.of(name, api).stream()).toList();
    for (Declarations.Function function : api.functions.values()) {
      try {
        methods.add(new Method(function, api));
      } catch (Method.UnsupportedType e) {
        omissions.append("  // %s is left out: %s.\n".formatted(function.name(), e.getMessage()));
      }
    }
  }

  public static void main(String[] arguments) throws IOException {
    Locale.setDefault(Locale.ROOT); // Some locales format numbers in other digits.
    Declarations api = new Declarations();
    for (String header : List.of(arguments).subList(2, arguments.length)) {
      api.read(Path.of(header));
    }
    Generate generate = new Generate(api);
    Path folder = Files.createDirectories(Path.of(arguments[0]));
    Files.writeString(folder.resolve("Constants.java"), BANNER + generate.constants());
    Files.writeString(folder.resolve("Structs.java"), BANNER + generate.structs());
    Files.writeString(folder.resolve("Native.java"), BANNER + generate.natives());
    Files.writeString(Path.of(arguments[1]), BANNER + generate.entries());
  }

  private String constants() {
    return """
        package dev.belay;

        /** The C API's enumerators, without their {@code BELAY_}. */
        final class Constants {
        %s  private Constants() {}
        }
        """
        .formatted(api.enumerations.stream().map(each -> fields(each) + javaEnum(each) + "\n").collect(joining()));
  }

  private String structs() {
    return """
        package dev.belay;

        /** The C API's structs that hold no pointer, without their sizes and reserved members. A handle is its id. */
        final class Structs {
        %s
          private Structs() {}
        }
        """
        .formatted(structs.stream().map(Struct::javaRecord).collect(joining("\n")));
  }

  private String natives() {
    return """
        package dev.belay;

        import java.lang.ref.Reference;

        /**
         * The C API. Callers have refused nulls and negative sizes.
         *
         * <p>Each method keeps its arguments reachable for the whole call, so the cleaner cannot close one under it.
         * One that can be reached without a {@link Device} needs {@link NativeLibrary#load} first.
         */
        final class Native {
        %s
        %s  private Native() {}
        }
        """
        .formatted(methods.stream().map(Method::java).collect(joining("\n")), omissions);
  }

  private String entries() {
    return """
        #include <cstddef>

        #include "adapters.h"
        #include "jvm.h"
        #include "natives.h"
        #include "parameters.h"
        #include "results.h"

        namespace belay::jni {
        namespace {
        namespace entries {

        %s
        %s
        const NativeMethod kRows[] = {
        %s};

        }  // namespace entries
        }  // namespace

        std::span<const NativeMethod> native_methods() { return entries::kRows; }

        }  // namespace belay::jni
        """
        .formatted(
            structs.stream().map(Struct::layoutAssertions).collect(joining()),
            methods.stream().map(Method::entry).collect(joining("\n")),
            methods.stream().map(Method::row).collect(joining()));
  }

  private static String fields(Declarations.Enumeration enumeration) {
    return enumeration.values().entrySet().stream()
        .map(value -> "  static final int %s = %s;\n".formatted(value.getKey(), value.getValue()))
        .collect(joining());
  }

  /** Its constants are the enumerators without their first word. */
  private static String javaEnum(Declarations.Enumeration enumeration) {
    if (enumeration.type() == null || !ENUMS.contains(enumeration.type())) {
      return "";
    }
    return """

          enum %1$s {
        %2$s;

            final int code;

            %1$s(int code) {
              this.code = code;
            }
          }
        """
        .formatted(
            Names.type(enumeration.type()),
            enumeration.values().keySet().stream()
                .map(name -> "    %s(%s)".formatted(name.substring(name.indexOf('_') + 1), name))
                .collect(joining(",\n")));
  }
}
