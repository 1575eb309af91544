package dev.belay;

/** What the glue calls once, on any thread. Until then it keeps this class's loader alive. */
interface Callback {
  /** The failure is null if there was none. An exception from this is only printed. */
  void call(Throwable failure);
}
