package dev.belay;

import java.lang.reflect.Method;
import java.nio.Buffer;

/**
 * Finds which threads may access the {@code MemorySegment} behind a buffer. It uses reflection, since Java 17 has no
 * such class.
 */
final class ForeignMemory {
  /** The first version of Java whose segments have the methods that are called here. */
  private static final int FIRST_VERSION = 21;

  /** The first version that has segments without the incubator module. */
  private static final int FIRST_PREVIEW = 19;

  /** Which threads may access a buffer's memory now. */
  enum Owner {
    /** All may, and any may close it. */
    ANY_THREAD,
    /** Only this one may, so nothing can take the memory away while this thread is in a call. */
    THIS_THREAD,
    /** It is closed, another thread's, or a confined mapping of a file that may shrink; or this JVM cannot tell. */
    OTHER
  }

  private ForeignMemory() {}

  static Owner ownerOf(Buffer buffer) {
    int version = Runtime.version().feature();
    if (version < FIRST_VERSION) {
      boolean hasSegments =
          version >= FIRST_PREVIEW || ModuleLayer.boot().findModule("jdk.incubator.foreign").isPresent();
      return hasSegments ? Owner.OTHER : Owner.ANY_THREAD;
    }
    try {
      return ownerOfSegment(buffer);
    } catch (ReflectiveOperationException e) {
      return Owner.OTHER;
    }
  }

  private static Owner ownerOfSegment(Buffer buffer) throws ReflectiveOperationException {
    Class<?> type = Class.forName("java.lang.foreign.MemorySegment");
    Object segment = type.getMethod("ofBuffer", Buffer.class).invoke(null, buffer);
    Method accessibleBy = type.getMethod("isAccessibleBy", Thread.class);
    if ((boolean) accessibleBy.invoke(segment, new Thread(null, null, "never started", 0, false))) {
      return Owner.ANY_THREAD;
    }
    Method scope = type.getMethod("scope");
    boolean held =
        (boolean) accessibleBy.invoke(segment, Thread.currentThread())
        && (boolean) scope.getReturnType().getMethod("isAlive").invoke(scope.invoke(segment))
        && !(boolean) type.getMethod("isMapped").invoke(segment);
    return held ? Owner.THIS_THREAD : Owner.OTHER;
  }
}
