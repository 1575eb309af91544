import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A C struct of scalars, handles and other such structs. In Java it is a record, and it crosses JNI as its 64-bit
 * words. The layout is worked out here, and the C++ compiler checks it.
 */
final class Struct {
  private static final int WORD_BYTES = Long.BYTES;

  /** Either {@code scalar} or {@code nested} is null. */
  private record Member(String designator, int offset, Scalar scalar, Struct nested) {
    String javaName() {
      return Names.member(designator.replaceAll("[\\[\\]]", ""));
    }

    /** Whether the record leaves it out, since its value never varies. */
    boolean isFixed() {
      return "size".equals(designator) && offset == 0 || "reserved".equals(designator);
    }
  }

  final String name;
  private final List<Member> members = new ArrayList<>();
  private int end;
  private int alignment = 1;
  private boolean holdsHandle;

  private Struct(String name) {
    this.name = name;
  }

  /** Returns nothing for any other type, such as a struct with a pointer or with no 64-bit member. */
  static Optional<Struct> of(String type, Declarations api) {
    if (!api.structs.containsKey(type) || api.isHandle(type)) {
      return Optional.empty();
    }
    Struct struct = new Struct(type);
    for (Declarations.Variable member : api.structs.get(type)) {
      if (!struct.add(member, api)) {
        return Optional.empty();
      }
    }
    return Optional.of(struct).filter(whole -> whole.alignment == WORD_BYTES);
  }

  boolean holdsHandle() {
    return holdsHandle;
  }

  String javaType() {
    return "Structs." + Names.type(name);
  }

  /** Returns a Java expression for each word of {@code record}. */
  List<String> words(String record) {
    List<String> words = new ArrayList<>();
    for (Member member : members) {
      String value = record + "." + member.javaName() + "()";
      int shift = member.offset() % WORD_BYTES * Byte.SIZE;
      if (member.nested() != null) {
        words.addAll(member.nested().words(value));
      } else if (shift == 0) {
        words.add(bits(member, value));
      } else if (!member.isFixed()) {
        int last = words.size() - 1;
        words.set(last, "%s | %s << %d".formatted(words.get(last), bits(member, value), shift));
      }
    }
    return words;
  }

  String javaRecord() {
    List<Member> components = members.stream().filter(member -> !member.isFixed()).toList();
    List<String> words = words("this");
    return """
          /** A {@code %1$s}. */
          record %2$s(%3$s) {
            static final int WORDS = %4$d;

            static %2$s unpack(long[] words, int first) {
              return new %2$s(%5$s);
            }

            static long[] pack(%2$s[] all) {
              long[] words = new long[Checks.arrayLength((long) all.length * WORDS)];
              for (int i = 0; i < all.length; i++) {
                all[i].pack(words, i * WORDS);
              }
              return words;
            }

            void pack(long[] words, int first) {
        %6$s    }
          }
        """
        .formatted(
            name,
            Names.type(name),
            components.stream().map(Struct::declaration).collect(joining(", ")),
            words.size(),
            components.stream().map(Struct::unpacked).collect(joining(", ")),
            IntStream.range(0, words.size())
                .mapToObj(i -> "      words[first + %d] = %s;\n".formatted(i, words.get(i)))
                .collect(joining()));
  }

  String layoutAssertions() {
    return members.stream()
        .map(member -> "offsetof(%s, %s) == %d".formatted(name, member.designator(), member.offset()))
        .collect(joining(" && ", "static_assert(sizeof(%s) == %d && ".formatted(name, bytes()), ");\n"));
  }

  private boolean add(Declarations.Variable member, Declarations api) {
    boolean isHandle = api.isHandle(member.type());
    Scalar scalar = isHandle ? Scalar.LONG : Scalar.of(member.type(), api).orElse(null);
    Struct nested = of(member.type(), api).orElse(null);
    if (scalar == null && nested == null) {
      return false;
    }
    int aligned = scalar != null ? scalar.bytes : WORD_BYTES;
    for (int i = 0; i < Math.max(1, member.length()); i++) {
      int offset = roundUp(end, aligned);
      members.add(new Member(member.name() + (member.length() > 0 ? "[" + i + "]" : ""), offset, scalar, nested));
      end = offset + (scalar != null ? scalar.bytes : nested.bytes());
    }
    alignment = Math.max(alignment, aligned);
    holdsHandle |= isHandle || nested != null && nested.holdsHandle;
    return true;
  }

  private int bytes() {
    return roundUp(end, alignment);
  }

  private String bits(Member member, String value) {
    if (member.isFixed()) {
      return "size".equals(member.designator()) ? bytes() + "L" : "0L";
    }
    return member.scalar().toBits.formatted(value);
  }

  private static String declaration(Member member) {
    return (member.nested() != null ? member.nested().javaType() : member.scalar().javaType) + " " + member.javaName();
  }

  private static String unpacked(Member member) {
    String index = "first + " + member.offset() / WORD_BYTES;
    int shift = member.offset() % WORD_BYTES * Byte.SIZE;
    return member.nested() != null
        ? "%s.unpack(words, %s)".formatted(member.nested().javaType(), index)
        : member.scalar().fromBits.formatted("words[" + index + "]" + (shift > 0 ? " >>> " + shift : ""));
  }

  private static int roundUp(int value, int multiple) {
    return (value + multiple - 1) / multiple * multiple;
  }
}
