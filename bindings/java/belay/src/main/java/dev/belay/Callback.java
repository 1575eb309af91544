package dev.belay;

/** A callback that the JNI glue calls once, on any thread. Until then it keeps this class's loader alive. */
interface Callback {
  /** {@code failure} is null on success. An exception thrown by this method is printed and otherwise ignored. */
  void call(Throwable failure);
}
