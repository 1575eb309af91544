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
 * The side of a transfer that is an NIO buffer with no accessible array.
 *
 * <p>Its memory may be a segment that another thread closes at any moment. So the buffer's own bulk operations do the
 * copying, which leaves that, and byte order, to the JDK. They run on several threads unless the memory is confined to
 * one; only then, when no other thread can close it, is its address taken.
 */
final class NioElements {
  /** A slice of our own, whose position never moves. */
  private final Buffer elements;

  private final ElementType type;

  NioElements(Buffer slice) {
    elements = slice;
    type = typeOf(slice);
  }

  boolean isReadOnly() {
    return elements.isReadOnly();
  }

  /** For the glue: returns whether {@link #move} works on any thread. */
  private boolean isShared() {
    return ForeignMemory.ownerOf(elements) == ForeignMemory.Owner.ANY_THREAD;
  }

  /** For the glue: returns the buffer if this thread's present call may use its memory in place, else null. */
  private Buffer addressable() {
    boolean plain = elements.isDirect() && order() == ByteOrder.nativeOrder();
    return plain && ForeignMemory.ownerOf(elements) == ForeignMemory.Owner.THIS_THREAD ? elements : null;
  }

  /** For the glue: copies between {@code staging} and as many elements as it holds, from {@code first} on. */
  private void move(int first, ByteBuffer staging, boolean toStaging) {
    Buffer typed = view(staging.order(ByteOrder.nativeOrder()));
    Buffer own = elements.slice(first, typed.remaining());
    copy(toStaging ? typed : own, toStaging ? own : typed);
  }

  private ByteOrder order() {
    return switch (type) {
      case I8, U8 -> ByteOrder.nativeOrder();
      case I16, U16, F16, BF16 -> ((ShortBuffer) elements).order();
      case I32, U32 -> ((IntBuffer) elements).order();
      case I64, U64 -> ((LongBuffer) elements).order();
      case F32 -> ((FloatBuffer) elements).order();
      case F64 -> ((DoubleBuffer) elements).order();
    };
  }

  private Buffer view(ByteBuffer bytes) {
    return switch (type) {
      case I8, U8 -> bytes;
      case I16, U16, F16, BF16 -> bytes.asShortBuffer();
      case I32, U32 -> bytes.asIntBuffer();
      case I64, U64 -> bytes.asLongBuffer();
      case F32 -> bytes.asFloatBuffer();
      case F64 -> bytes.asDoubleBuffer();
    };
  }

  private Buffer copy(Buffer target, Buffer source) {
    return switch (type) {
      case I8, U8 -> ((ByteBuffer) target).put((ByteBuffer) source);
      case I16, U16, F16, BF16 -> ((ShortBuffer) target).put((ShortBuffer) source);
      case I32, U32 -> ((IntBuffer) target).put((IntBuffer) source);
      case I64, U64 -> ((LongBuffer) target).put((LongBuffer) source);
      case F32 -> ((FloatBuffer) target).put((FloatBuffer) source);
      case F64 -> ((DoubleBuffer) target).put((DoubleBuffer) source);
    };
  }

  static ElementType typeOf(Buffer buffer) {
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
    throw new IllegalArgumentException("a CharBuffer is not supported; use a ShortBuffer for u16");
  }
}
