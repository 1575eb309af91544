import java.util.Map;
import java.util.Optional;

/**
 * How a function's result, which its last parameter points to, goes back to Java.
 *
 * @param javaType the type that the rest of the library gets
 * @param nativeType the Java type that crosses JNI
 * @param toNative the C++ expression that makes the {@code nativeType} from {@code returned}
 * @param toJava the Java expression that makes the {@code javaType} from the {@code nativeType}, which is its
 *     {@code %s}
 */
record Output(String javaType, String nativeType, String toNative, String toJava) {
  static final Output NONE = direct("void", "");

  private static final Map<String, Output> BY_HAND =
      Map.of(
          "belay_device_info", direct("Device", "new_device(env, returned)"),
          "jstring", direct("String", "returned"),
          "jbyteArray", direct("byte[]", "returned"),
          "jintArray", direct("int[]", "returned"));

  /** A new handle comes back as its id, for the caller to wrap. */
  static Optional<Output> of(String type, Declarations api) {
    if (BY_HAND.containsKey(type)) {
      return Optional.of(BY_HAND.get(type));
    }
    if (api.isHandle(type)) {
      return Optional.of(direct("long", "static_cast<jlong>(returned.id)"));
    }
    return Scalar.of(type, api)
        .map(scalar -> direct(scalar.javaType, "static_cast<j" + scalar.javaType + ">(returned)"))
        .or(() -> Struct.of(type, api).map(Output::struct));
  }

  private static Output struct(Struct struct) {
    return new Output(struct.javaType(), "long[]", "to_words(env, returned)", struct.javaType() + ".unpack(%s, 0)");
  }

  private static Output direct(String javaType, String toNative) {
    return new Output(javaType, javaType, toNative, "%s");
  }
}
