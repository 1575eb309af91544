package dev.belay;

/** The library as a whole. To compute, start from {@link Context#open}. */
public final class Belay {
  private Belay() {}

  /** Returns the version of the library that is loaded, as "major.minor.patch". */
  public static String version() {
    NativeLibrary.load();
    return Native.version();
  }
}
