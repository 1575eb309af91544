package dev.belay;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/**
 * An NIO buffer's side of a transfer. The buffer's own bulk operations do the copying, so that byte order, read-only
 * views and closed memory segments are the JDK's business, and no address is ever taken.
 */
final class NioElements {
  /** A slice of our own, whose position never moves. */
  private final Buffer elements;

  private final ElementType type;

  NioElements(Buffer buffer) {
    elements = buffer.slice();
    type = typeOf(buffer);
  }

  ElementType type() {
    return type;
  }

  boolean isReadOnly() {
    return elements.isReadOnly();
  }

  /** For the glue: copies between {@code staging} and as many elements as it holds, from {@code first} on. */
  private void move(int first, ByteBuffer staging, boolean toStaging) {
    Buffer typed = view(staging.order(ByteOrder.nativeOrder()));
    Buffer own = elements.slice(first, typed.remaining());
    copy(toStaging ? typed : own, toStaging ? own : typed);
  }

  private Buffer view(ByteBuffer bytes) {
    return switch (type) {
      case I16 -> bytes.asShortBuffer();
      case I32 -> bytes.asIntBuffer();
      case I64 -> bytes.asLongBuffer();
      case F32 -> bytes.asFloatBuffer();
      case F64 -> bytes.asDoubleBuffer();
      default -> bytes;
    };
  }

  private void copy(Buffer target, Buffer source) {
    switch (type) {
      case I16 -> ((ShortBuffer) target).put((ShortBuffer) source);
      case I32 -> ((IntBuffer) target).put((IntBuffer) source);
      case I64 -> ((LongBuffer) target).put((LongBuffer) source);
      case F32 -> ((FloatBuffer) target).put((FloatBuffer) source);
      case F64 -> ((DoubleBuffer) target).put((DoubleBuffer) source);
      default -> ((ByteBuffer) target).put((ByteBuffer) source);
    }
  }

  private static ElementType typeOf(Buffer buffer) {
    if (buffer instanceof ByteBuffer) {
      return ElementType.I8;
    } else if (buffer instanceof ShortBuffer) {
      return ElementType.I16;
    } else if (buffer instanceof IntBuffer) {
      return ElementType.I32;
    } else if (buffer instanceof LongBuffer) {
      return ElementType.I64;
    } else if (buffer instanceof FloatBuffer) {
      return ElementType.F32;
    } else if (buffer instanceof DoubleBuffer) {
      return ElementType.F64;
    }
    throw new IllegalArgumentException("a CharBuffer holds no element type of Belay's; use a ShortBuffer for u16");
  }
}
