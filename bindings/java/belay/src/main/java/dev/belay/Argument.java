package dev.belay;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** An argument for {@link Scope#launch} that cannot be written as a plain Java value. Immutable. */
public final class Argument {
  private static final byte[] NO_BYTES = {};

  final int kind;
  final int flags;
  final long offset;
  final long bits;

  /** A view, a string set, or a struct's bytes. */
  final Object value;

  /** Null unless this is a table or a struct. */
  final Argument[] members;

  private final long memberCount;

  private Argument(int kind, int flags, long offset, long bits, Object value, Argument[] members) {
    this.kind = kind;
    this.flags = flags;
    this.offset = offset;
    this.bits = bits;
    this.value = value;
    this.members = members;
    this.memberCount = members == null ? 0 : countWithMembers(members);
  }

  /**
   * Marks an array as read-only, as a const pointer would: the launch is ordered as a read of it, and a write to it is
   * a fault.
   */
  public static Argument readOnly(DeviceArray array) {
    int kind = convert(requireNonNull(array, "array")).kind;
    return new Argument(kind, Constants.ARGUMENT_FLAG_READ_ONLY, 0, 0, array, null);
  }

  /** Returns zeroed memory for any pointer parameter, shared by all threads and freed after the launch. */
  public static Argument scratchBytes(long bytes) {
    return scalar(Constants.ARGUMENT_SCRATCH, Checks.size(bytes, "bytes"));
  }

  /** Returns a null pointer. Java's own null is refused, since it is more often a mistake. */
  public static Argument nullPointer() {
    return scalar(Constants.ARGUMENT_NULL, 0);
  }

  /** Returns {@code bits} as an unsigned 64-bit integer. */
  public static Argument unsigned(long bits) {
    return new Argument(Constants.ARGUMENT_INTEGER, Constants.ARGUMENT_FLAG_UNSIGNED, 0, bits, null, null);
  }

  /**
   * Returns a table of pointers, for a {@code T**}. Each entry is a buffer, a matrix, or an {@code Argument} that
   * stands for a pointer.
   *
   * @throws LimitException if there are more entries than a launch may have arguments
   */
  public static Argument table(List<?> entries) {
    Limits.require("table", requireNonNull(entries, "entries").size(), "entries", Limits.LAUNCH_ARGUMENTS);
    Argument[] members = all(entries.toArray(), "entry");
    if (Arrays.stream(members).anyMatch(member -> member.members != null)) {
      throw new IllegalArgumentException("a table's entries must be arrays, scratch memory or null pointers");
    }
    return new Argument(Constants.ARGUMENT_TABLE, 0, 0, 0, null, members);
  }

  /** Starts a struct that is passed by value. Only its size can be checked against the kernel's. */
  public static StructBuilder struct() {
    return new StructBuilder();
  }

  static Argument[] all(Object[] values, String noun) {
    Argument[] arguments = new Argument[values.length];
    for (int i = 0; i < values.length; i++) {
      arguments[i] = convert(values[i]);
      if (arguments[i] == null) {
        throw refusal(values[i], noun + " " + (i + 1));
      }
    }
    return arguments;
  }

  /** Returns a struct's bytes, and none for any other kind. */
  byte[] bytes() {
    return value instanceof byte[] bytes ? bytes : NO_BYTES;
  }

  /** Returns the number of arguments, with their members at every depth. */
  static long countWithMembers(Argument[] arguments) {
    long count = arguments.length;
    for (Argument argument : arguments) {
      count += argument.memberCount;
    }
    return count;
  }

  private static RuntimeException refusal(Object value, String what) {
    if (value == null) {
      return new NullPointerException(what + " is null; for a null pointer use Argument.nullPointer()");
    }
    String advice = value.getClass().isArray() ? "; a kernel cannot reach Java's memory, so put it in a buffer" : "";
    return new IllegalArgumentException(
        what + " is a " + value.getClass().getSimpleName() + ", which a kernel cannot take" + advice);
  }

  /** Returns null if the value cannot be a kernel's argument. */
  private static Argument convert(Object value) {
    if (value instanceof Argument argument) {
      return argument;
    } else if (value instanceof Integer || value instanceof Long || value instanceof Short || value instanceof Byte) {
      return scalar(Constants.ARGUMENT_INTEGER, ((Number) value).longValue());
    } else if (value instanceof Boolean truth) {
      return scalar(Constants.ARGUMENT_INTEGER, truth ? 1 : 0);
    } else if (value instanceof Float number) {
      return scalar(Constants.ARGUMENT_F32, Float.floatToRawIntBits(number));
    } else if (value instanceof Double number) {
      return scalar(Constants.ARGUMENT_F64, Double.doubleToRawLongBits(number));
    } else if (value instanceof DeviceArray) {
      int kind = value instanceof MatrixView ? Constants.ARGUMENT_VIEW : Constants.ARGUMENT_SPAN;
      return new Argument(kind, 0, 0, 0, value, null);
    }
    return value instanceof StringSet ? new Argument(Constants.ARGUMENT_STRINGS, 0, 0, 0, value, null) : null;
  }

  private static Argument scalar(int kind, long bits) {
    return new Argument(kind, 0, 0, bits, null, null);
  }

  /** Lays out a struct's members in order, each aligned to its own size, and pads the whole, as C does. */
  public static final class StructBuilder {
    private final List<Argument> pointers = new ArrayList<>();
    private byte[] bytes = new byte[0];
    private int alignment = 1;

    private StructBuilder() {}

    /** Adds a {@code char} or {@code bool}. */
    public StructBuilder addByte(byte member) {
      append(Byte.BYTES).put(member);
      return this;
    }

    /** Adds a {@code short}. */
    public StructBuilder addShort(short member) {
      append(Short.BYTES).putShort(member);
      return this;
    }

    /** Adds an {@code int}. */
    public StructBuilder addInt(int member) {
      append(Integer.BYTES).putInt(member);
      return this;
    }

    /** Adds a {@code long} or {@code size_t}. */
    public StructBuilder addLong(long member) {
      append(Long.BYTES).putLong(member);
      return this;
    }

    /** Adds a {@code float}. */
    public StructBuilder addFloat(float member) {
      return addInt(Float.floatToRawIntBits(member));
    }

    /** Adds a {@code double}. */
    public StructBuilder addDouble(double member) {
      return addLong(Double.doubleToRawLongBits(member));
    }

    /** Adds a pointer: a buffer, a matrix, or an {@code Argument} that stands for a pointer. */
    public StructBuilder addPointer(Object member) {
      Argument pointer = convert(member);
      if (pointer == null) {
        throw refusal(member, "the member");
      }
      if (pointer.kind == Constants.ARGUMENT_STRUCT) {
        throw new IllegalArgumentException("a struct is not a pointer; add a nested struct's members one by one");
      }
      int offset = append(Long.BYTES).position();
      pointers.add(new Argument(pointer.kind, pointer.flags, offset, pointer.bits, pointer.value, pointer.members));
      return this;
    }

    /** Pads to a multiple of a power of two, as before or after a nested struct, or for an {@code alignas}. */
    public StructBuilder align(int multiple) {
      if (multiple < 1 || multiple > Short.MAX_VALUE || Integer.bitCount(multiple) != 1) {
        throw new IllegalArgumentException("an alignment must be a power of two up to 16384, but is " + multiple);
      }
      alignment = Math.max(alignment, multiple);
      bytes = padded(multiple);
      return this;
    }

    /** Returns a struct of the members added so far. */
    public Argument build() {
      return new Argument(Constants.ARGUMENT_STRUCT, 0, 0, 0, padded(alignment), pointers.toArray(new Argument[0]));
    }

    private ByteBuffer append(int size) {
      int at = align(size).bytes.length;
      bytes = Arrays.copyOf(bytes, at + size);
      return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).position(at);
    }

    private byte[] padded(int multiple) {
      return Arrays.copyOf(bytes, (bytes.length + multiple - 1) / multiple * multiple);
    }
  }
}
