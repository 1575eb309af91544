import java.util.Optional;

/** A C type that is one of Java's primitives, with the Java code that turns it into the low bits of a long and back. */
enum Scalar {
  BOOLEAN("boolean", 1, "(%s ? 1L : 0L)", "(byte) (%s) != 0"),
  INT("int", 4, "Integer.toUnsignedLong(%s)", "(int) (%s)"),
  LONG("long", 8, "%s", "%s"),
  FLOAT("float", 4, "Integer.toUnsignedLong(Float.floatToRawIntBits(%s))", "Float.intBitsToFloat((int) (%s))"),
  DOUBLE("double", 8, "Double.doubleToRawLongBits(%s)", "Double.longBitsToDouble(%s)");

  final String javaType;
  final int bytes;
  final String toBits;
  final String fromBits;

  Scalar(String javaType, int bytes, String toBits, String fromBits) {
    this.javaType = javaType;
    this.bytes = bytes;
    this.toBits = toBits;
    this.fromBits = fromBits;
  }

  static Optional<Scalar> of(String type, Declarations api) {
    return Optional.ofNullable(
        switch (type) {
          case "bool" -> BOOLEAN;
          case "int32_t", "uint32_t" -> INT;
          case "int64_t", "uint64_t" -> LONG;
          case "float" -> FLOAT;
          case "double" -> DOUBLE;
          default -> api.isEnumeration(type) ? INT : null;
        });
  }
}
